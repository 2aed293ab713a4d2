// Lists that are refreshed under the reader, with a log that folds out of each row.

import { html, refill } from "../dom.js";
import { button } from "../play/buttons.js";
import { say } from "../words.js";

/**
 * @template T
 * @typedef {{element: HTMLElement, show: (item: T) => void}} Row
 */

/**
 * A row is made once and never moved, so that it keeps the keyboard, and its log stays open where it was.
 * @template T
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => Row<T>} rowOf
 * @returns {Row<T[]>}
 */
export function rowsView(keyOf, rowOf) {
  const [list, nothing] = [html("ul", { class: "rows" }), html("p", { class: "note", hidden: true }, say("nothing"))];
  /** @type {Map<string, Row<T>>} */
  let rows = new Map();
  return {
    element: html("div", null, list, nothing),
    show(items) {
      const before = rows;
      rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? rowOf(item)]));
      for (const [key, { element }] of before) if (!rows.has(key)) element.remove();
      [...rows.values()].forEach((row, place) => {
        if (!before.has(keyOf(items[place]))) list.insertBefore(row.element, list.children[place] ?? null);
        row.show(items[place]);
      });
      nothing.hidden = items.length > 0;
    },
  };
}

/**
 * It takes the keyboard, so that it can be scrolled.
 * @type {() => HTMLElement}
 */
export const printout = () =>
  html("pre", { class: "printout", tabindex: 0, role: "group", "aria-label": say("row.log") });

/**
 * A button, and the log that it folds out, below a note.
 * @param {() => unknown} [opened]
 */
export function foldedLog(opened) {
  const [note, text] = [html("p", { class: "note" }), printout()];
  /** @type {HTMLElement} */
  const element = html("div", { class: "fold", hidden: true }, note, text);
  const toggle = button("row.log", () => {
    element.hidden = !element.hidden;
    toggle.setAttribute("aria-expanded", String(!element.hidden));
    if (!element.hidden) opened?.();
  });
  toggle.setAttribute("aria-expanded", "false");
  return {
    toggle,
    element,
    /** @type {(log: string, about?: string) => void} */
    show(log, about) {
      refill(note, about);
      refill(text, log);
    },
  };
}
