// Buttons. None is ever `disabled`, which would throw the keyboard off it.

import { html } from "../dom.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";

/** @type {(phrase: string, onclick: (click: MouseEvent) => unknown, kind?: string) => HTMLButtonElement} */
export const button = (phrase, onclick, kind) => html("button", { type: "button", class: kind, onclick }, say(phrase));

/** @type {(element: Element, dimmed: boolean) => void} */
export const dim = (element, dimmed) => element.setAttribute("aria-disabled", String(dimmed));

/**
 * A button that asks the arena for one thing at a time, and tells `refused` why if it may not.
 * @type {(phrase: string, ask: () => Promise<unknown>, refused: (why: string) => void, kind?: string) => HTMLElement}
 */
export function askingButton(phrase, ask, refused, kind) {
  let asking = false;
  const onclick = async () => {
    if (asking) return;
    dim(element, (asking = true));
    try {
      await ask();
    } catch (error) {
      if (error instanceof Refusal) refused(error.message);
      else if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
    } finally {
      dim(element, (asking = false));
    }
  };
  const element = button(phrase, onclick, kind);
  return element;
}

/** @type {(id?: string) => void} */
export function goToPlay(id) {
  location.hash = id ? `#/play/${id}` : "#/play";
}
