// The page that the address names.

import { dropPasswordFromAddress } from "./address.js";
import { NotFound } from "./api.js";
import { html } from "./dom.js";
import { drawFrame, foldMenu } from "./frame.js";
import { botPage } from "./pages/bot.js";
import { challengePage } from "./pages/challenge.js";
import { filePage } from "./pages/file.js";
import { gamePage } from "./pages/game.js";
import { homePage } from "./pages/home.js";
import { laddersPage } from "./pages/ladders.js";
import { listPage } from "./pages/list.js";
import { lobbyPage } from "./pages/lobby.js";
import { myBotPage } from "./pages/my-bot.js";
import { organiserPage } from "./pages/organiser.js";
import { projectorPage } from "./pages/projector.js";
import { ratingsPage } from "./pages/ratings.js";
import { signUpPage } from "./pages/sign-up.js";
import { tournamentPage } from "./pages/tournament.js";
import { arrive, moveOn } from "./visits.js";
import { say } from "./words.js";

const PAGES = new Map([
  ["", homePage],
  ["play", lobbyPage],
  ["play/", challengePage],
  ["my-bot", myBotPage],
  ["my-bot/", myBotPage],
  ["organiser", organiserPage],
  ["organiser/", organiserPage],
  ["sign-up/", signUpPage],
  ["ladders", laddersPage],
  ["ladders/", laddersPage],
  ["games", listPage],
  ["games/", gamePage],
  ["tournaments", listPage],
  ["tournaments/", tournamentPage],
  ["bots", listPage],
  ["bots/", botPage],
  ["ratings", ratingsPage],
  ["projector", projectorPage],
  ["projector/", projectorPage],
  ["file", filePage],
]);
const main = document.querySelector("main");
let visit = new AbortController();

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [route, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [kind, id] = route.split("/");
  const page = PAGES.get(id ? `${kind}/` : kind);
  main.replaceChildren();
  document.body.dataset.page = kind;
  document.title = [id, say("name")].filter(Boolean).join(" · ");
  try {
    if (!page || (id && !/^[a-z0-9][a-z0-9_-]*$/.test(id))) throw new NotFound();
    await page(main, { kind, id, query: new URLSearchParams(search), signal });
  } catch (error) {
    if (signal.aborted) return;
    visit.abort();
    const message = error instanceof NotFound ? say("notFound") : say("failed", error.message);
    main.replaceChildren(html("p", { role: "alert" }, message));
    if (!(error instanceof NotFound)) throw error;
  }
}

addEventListener("hashchange", () => {
  foldMenu();
  moveOn(main, show);
});
dropPasswordFromAddress();
drawFrame(show);
arrive(main, show);
