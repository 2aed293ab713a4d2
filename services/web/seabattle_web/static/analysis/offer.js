// The button that asks for a finished game's analysis. The rest of its code comes only then.

/** @import { Stage } from "./types.js" */

import { html } from "../dom.js";
import { NotLoaded, load, notLoadedView } from "../loading.js";
import { Refusal, json, path } from "../requests.js";
import { say } from "../words.js";

/**
 * It is hidden while the game is live. With `isAsked` it needs no press.
 * @type {(stage: Stage, options?: {isAsked?: boolean, onOpen?: () => void}) => HTMLElement}
 */
export function analysisOffer(stage, { isAsked = false, onOpen } = {}) {
  const { game, playback, signal } = stage;
  const status = html("span", { role: "status" });
  const button = html("button", { onclick: ask }, say("analysis.ask"));
  const element = html("div", { class: "analysis-offer" }, button, " ", status);

  async function ask() {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    status.replaceChildren(say("analysis.working"));
    try {
      const [{ analysisView }, analysis] = await Promise.all([
        load("analysis/view.js", ["analysis"]),
        json("GET", path("games", game, "analysis"), { query: { odds: true } }),
      ]);
      if (signal.aborted) return;
      const hadFocus = document.activeElement === button;
      onOpen?.();
      const view = analysisView(analysis, stage);
      element.replaceChildren(view);
      if (hadFocus) view.focus({ preventScroll: true });
      if (hadFocus) view.firstElementChild.scrollIntoView({ block: "nearest" });
    } catch (error) {
      button.ariaDisabled = null;
      if (error instanceof NotLoaded) element.replaceChildren(notLoadedView());
      else if (error instanceof Refusal) status.replaceChildren(html("span", { role: "alert" }, error.message));
      else throw error;
    }
  }

  playback.watch(() => (element.hidden = !playback.receipt));
  if (isAsked && playback.receipt) ask();
  return element;
}
