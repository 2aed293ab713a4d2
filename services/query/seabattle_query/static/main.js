// The header, and the page that the address names.

import { dropPasswordFromAddress } from "./address.js";
import { NotFound } from "./api.js";
import { choice, html, link } from "./dom.js";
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
import { signUpPage } from "./pages/sign-up.js";
import { tournamentPage } from "./pages/tournament.js";
import { prefer, preferences } from "./preferences.js";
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
  ["projector", projectorPage],
  ["projector/", projectorPage],
  ["file", filePage],
]);
const main = document.querySelector("main");
let visit = new AbortController();

function setting(name, options) {
  const select = choice(say(name), options, preferences[name], (value) => {
    prefer(name, value);
    if (name === "language") prefer("columns", value === "ru" ? "cyrillic" : "latin");
    drawHeader();
    document.getElementById(name).focus();
    if (name !== "theme") show();
  });
  return Object.assign(select, { id: name });
}

function drawHeader() {
  document.documentElement.lang = preferences.language;
  document.documentElement.dataset.theme = preferences.theme;
  const places = ["play", "my-bot", "ladders", "tournaments", "games", "bots", "projector", "organiser"].map((place) =>
    link([place], say(place)),
  );
  document.querySelector("header").replaceChildren(
    html("a", { href: "#/", class: "name" }, say("name")),
    html("nav", null, places, link(["file"], say("openFile")), html("a", { href: "docs" }, "API")),
    html(
      "div",
      { class: "settings" },
      setting("language", [
        ["en", "English"],
        ["ru", "Русский"],
      ]),
      setting("columns", [
        ["latin", "A B C"],
        ["cyrillic", "А Б В"],
      ]),
      setting(
        "theme",
        ["auto", "light", "dark"].map((theme) => [theme, say(theme)]),
      ),
    ),
  );
}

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
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
dropPasswordFromAddress();
drawHeader();
show();
