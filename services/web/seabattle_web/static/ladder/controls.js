// The buttons by which the organiser steers a ladder, and an author leaves it.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Report } from "./types.js" */

import { path } from "../api.js";
import { html, refill } from "../dom.js";
import { json } from "../my-bot/requests.js";
import { askingButton } from "../play/buttons.js";
import { say } from "../words.js";
import { isOpen } from "./naming.js";

/**
 * Its buttons are made once, and change their words, so that they keep the keyboard.
 * @param {() => Promise<unknown>} changed
 * @param {(button: (phrase: string, ask: () => Promise<unknown>) => HTMLElement) => HTMLElement[]} buttonsOf
 */
function toolbar(changed, buttonsOf) {
  const alert = html("p", { role: "alert" });
  const buttons = buttonsOf((phrase, ask) => {
    const asked = async () => {
      refill(alert);
      await ask();
      await changed();
    };
    return askingButton(phrase, asked, (why) => refill(alert, why));
  });
  return { element: html("div", { hidden: true }, html("div", { class: "tools" }, buttons), alert), buttons };
}

/** @type {(ladder: string, changed: () => Promise<unknown>, signal: AbortSignal) => Row<Report>} */
export function steeringView(ladder, changed, signal) {
  let isPaused = false;
  /** @type {(action: string) => Promise<unknown>} */
  const apply = (action) => json("POST", path("ladders", ladder, action), signal);
  const { element, buttons } = toolbar(changed, (button) => [
    button("pause", () => apply(isPaused ? "resume" : "pause")),
    button("ladder.close", async () => confirm(say("ladder.sureToClose", ladder)) && apply("close")),
  ]);
  return {
    element,
    show(report) {
      element.hidden = !isOpen(report);
      isPaused = report.status === "paused";
      refill(buttons[0], say(isPaused ? "ladder.resume" : "pause"));
    },
  };
}

/** @type {(ladder: string, account: string, changed: () => Promise<unknown>, signal: AbortSignal) => Row<Report>} */
export function optingView(ladder, account, changed, signal) {
  let hasLeft = false;
  const { element, buttons } = toolbar(changed, (button) => [
    button("ladder.leave", () => json(hasLeft ? "PUT" : "DELETE", path("ladders", ladder, "bots", account), signal)),
  ]);
  return {
    element,
    show(report) {
      element.hidden = !isOpen(report);
      hasLeft = report.opted_out.includes(account);
      refill(buttons[0], say(hasLeft ? "ladder.join" : "ladder.leave"));
    },
  };
}
