// The page that the address names.

import { dropPasswordFromAddress, noteAddress } from "./address.js";
import { NotFound } from "./api.js";
import { html } from "./dom.js";
import { drawFrame, foldMenu } from "./frame.js";
import { NotLoaded, notLoadedView } from "./loading.js";
import { markOverflows } from "./overflow.js";
import { Refusal } from "./requests.js";
import { screenAt } from "./screens.js";
import { arrive, moveOn } from "./visits.js";
import { say } from "./words.js";

const main = document.querySelector("main");
let visit = new AbortController();

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  noteAddress();
  const [route, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [kind, id] = route.split("/");
  const load = screenAt(kind, id);
  main.replaceChildren();
  document.body.dataset.page = kind;
  document.title = [id, say("name")].filter(Boolean).join(" · ");
  try {
    if (!load || (id && !/^[a-z0-9][a-z0-9_-]*$/.test(id))) throw new NotFound();
    const page = await load();
    signal.throwIfAborted();
    await page(main, { kind, id, query: new URLSearchParams(search), signal });
  } catch (error) {
    if (signal.aborted) return;
    visit.abort();
    if (error instanceof NotLoaded) return main.replaceChildren(notLoadedView());
    const refusal = error instanceof NotFound ? say("notFound") : error instanceof Refusal && error.message;
    main.replaceChildren(html("p", { role: "alert" }, refusal || say("failed", error.message)));
    if (!refusal) throw error;
  }
}

addEventListener("hashchange", () => {
  foldMenu();
  moveOn(main, show);
});
dropPasswordFromAddress();
markOverflows(main);
drawFrame(show);
arrive(main, show);
