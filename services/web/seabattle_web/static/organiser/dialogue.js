// A question that must be answered before an act which cannot be taken back, or which needs one more fact.

import { html } from "../dom.js";
import { askingForm } from "../my-bot/forms.js";
import { button } from "../play/buttons.js";

/**
 * It stays open while `act` is refused. The browser then gives the keyboard back to what had it.
 * @type {(title: string, members: unknown[], phrase: string, act: () => Promise<unknown>) => void}
 */
export function ask(title, members, phrase, act) {
  const leave = button("ask.leave", () => dialogue.close());
  const form = askingForm(phrase, () => act().then(() => dialogue.close()), [html("h2", null, title), members], leave);
  /** @type {HTMLDialogElement} */
  const dialogue = html("dialog", { "aria-label": title, onclose: () => dialogue.remove() }, form);
  leave.autofocus = !form.querySelector("input, select"); // So that a second Enter does no harm.
  document.querySelector(".organiser")?.append(dialogue);
  dialogue.showModal();
}
