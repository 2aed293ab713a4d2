// Forms that ask the arena for something, and their fields.

import { html, refill } from "../dom.js";
import { dim } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";

// For a name or a code, which a phone must not correct.
export const VERBATIM = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** @type {(attributes?: object) => HTMLInputElement} */
export const input = (attributes) => html("input", attributes);

/** @type {(least: number, most: number, value?: number) => HTMLInputElement} */
export const wholeNumber = (least, most, value) =>
  input({ type: "number", min: least, max: most, value, required: value !== undefined });

/** @type {(phrase: string, control: HTMLElement) => HTMLElement} */
export const field = (phrase, control) => html("label", null, say(phrase), control);

/** @type {(...members: unknown[]) => HTMLElement} */
export const fields = (...members) => html("div", { class: "fields" }, members);

/** @type {(box: HTMLInputElement, ...words: unknown[]) => HTMLElement} */
export const tick = (box, ...words) => html("label", { class: "tick" }, box, html("span", null, words));

/** @type {(phrase: string, ...values: unknown[]) => HTMLElement} */
export const note = (phrase, ...values) => html("p", { class: "note" }, say(phrase, ...values));

/**
 * What is chosen stays so, if it is still there. Otherwise the first is.
 * @type {(select: HTMLSelectElement, options: string[][]) => HTMLSelectElement}
 */
export function offer(select, options) {
  const chosen = select.selectedOptions[0]?.value;
  refill(
    select,
    options.map(([value, text]) => html("option", { value }, text)),
  );
  const place = Math.max(
    0,
    options.findIndex(([value]) => value === chosen),
  );
  if (select.selectedIndex !== place) select.selectedIndex = place;
  return select;
}

/**
 * Each option is a value and its text.
 * @type {(options?: string[][]) => HTMLSelectElement}
 */
export const menu = (options = []) => offer(html("select"), options);

/**
 * It asks one thing at a time, and says below its button why that was refused.
 * @type {(phrase: string, ask: () => Promise<unknown>, members: unknown[], beside?: unknown) => HTMLFormElement}
 */
export function askingForm(phrase, ask, members, beside) {
  const [go, alert] = [html("button", { class: "main" }, say(phrase)), html("p", { role: "alert" })];
  let asking = false;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (asking) return;
    dim(go, (asking = true));
    refill(alert);
    try {
      await ask();
    } catch (error) {
      if (error instanceof Refusal) refill(alert, error.message);
      else if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
    } finally {
      dim(go, (asking = false));
    }
  };
  return html("form", { method: "post", onsubmit }, members, html("div", { class: "tools" }, go, beside), alert);
}
