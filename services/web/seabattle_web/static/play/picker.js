// Radio buttons whose options may change. Only the viewer changes the choice, which is remembered for the next game.

import { html } from "../dom.js";
import { jot, notesOn } from "./notebook.js";

/** @typedef {{value: string, title: string, note?: string | null, isWithheld?: boolean}} Option */

export class Picker {
  #name;
  #changed;
  /** @type {WeakMap<HTMLElement, string>} */
  #drawn = new WeakMap();

  /**
   * @param {string} name
   * @param {string} usual
   * @param {() => void} changed
   */
  constructor(name, usual, changed) {
    this.#name = name;
    this.#changed = changed;
    this.value = String(notesOn("lobby")[name] ?? usual);
  }

  /** @param {string} value */
  choose(value) {
    jot("lobby", { [this.#name]: (this.value = value) });
  }

  /** @type {(legend: string, ...children: unknown[]) => HTMLElement} */
  fieldset = (legend, ...children) =>
    html("fieldset", { id: this.#name }, html("legend", null, html("h2", null, legend)), children);

  /**
   * The options may be spread over several lists.
   * @param {HTMLElement} list
   * @param {Option[]} options
   */
  fill(list, options) {
    const drawn = JSON.stringify(options);
    if (this.#drawn.get(list) === drawn) return;
    this.#drawn.set(list, drawn);
    const focused = list.contains(document.activeElement);
    list.replaceChildren(...options.map((option) => this.#card(option)));
    if (focused) /** @type {HTMLElement | null} */ (list.querySelector(":checked"))?.focus();
  }

  /** @param {Option} option */
  #card({ value, title, note, isWithheld }) {
    const onchange = () => {
      this.choose(value);
      this.#changed();
    };
    const radio = html("input", { type: "radio", name: this.#name, value, checked: value === this.value, onchange });
    const words = [html("span", null, title), note && html("small", null, note)];
    return html("label", { class: isWithheld && "withheld" }, radio, words);
  }
}
