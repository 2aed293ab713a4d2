// The buttons by which the organiser steers a ladder, and an author leaves it.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Report } from "./types.js" */

import { path } from "../api.js";
import { html, refill } from "../dom.js";
import { json } from "../my-bot/requests.js";
import { askingButton } from "../play/buttons.js";
import { say } from "../words.js";
import { closingPanel } from "./closing.js";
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
  /** @type {Report} */
  let shown;
  const isPaused = () => shown.status === "paused" || shown.closing_round?.paused;
  const shut = () => {
    buttons[1].focus();
    return changed();
  };
  const panel = closingPanel(ladder, shut, signal);
  const { element, buttons } = toolbar(changed, (button) => [
    button("pause", () => json("POST", path("ladders", ladder, isPaused() ? "resume" : "pause"), signal)),
    button("ladder.close", () => panel.open(shown)),
  ]);
  element.append(panel.element);
  return {
    element,
    show(report) {
      shown = report;
      element.hidden = report.status === "closed";
      refill(buttons[0], say(isPaused() ? "ladder.resume" : "pause"));
      refill(buttons[1], say(isOpen(report) ? "ladder.close" : "closing.shorten"));
    },
  };
}

/**
 * @param {{ladder: string, account: string, byOrganiser: boolean}} whose
 * @param {() => Promise<unknown>} changed
 * @param {AbortSignal} signal
 * @returns {Row<Report>}
 */
export function optingView({ ladder, account, byOrganiser }, changed, signal) {
  const [leave, join] = byOrganiser ? ["ladder.takeOff", "ladder.putBack"] : ["ladder.leave", "ladder.join"];
  let hasLeft = false;
  const { element, buttons } = toolbar(changed, (button) => [
    button(leave, () => json(hasLeft ? "PUT" : "DELETE", path("ladders", ladder, "bots", account), signal)),
  ]);
  return {
    element,
    show(report) {
      element.hidden = byOrganiser ? report.status === "closed" : !isOpen(report) || report.taken_off.includes(account);
      hasLeft = report.opted_out.includes(account);
      refill(buttons[0], say(hasLeft ? join : leave));
    },
  };
}
