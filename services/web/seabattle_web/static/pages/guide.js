// The guide by itself.

import { Guide } from "../guide/guide.js";
import { htm } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { say } from "../words.js";

/** @type {(main: HTMLElement, visit: {signal: AbortSignal}) => Promise<void>} */
export function guidePage(main, { signal }) {
  document.title = `${say("guide.title")} · ${say("name")}`;
  const view = htm`<h1>${say("guide.title")}</h1>
    <p><a class="button main" href="#/write">${say("guide.write")} →</a></p>
    <${Guide} />`;
  return showScreen(main, "guide", view, signal);
}
