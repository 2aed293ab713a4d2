// A player's own marks on the rival's waters. They bind nobody, and never leave the browser.

/** @import { Cell, Rules } from "./types.js" */

import { inCell } from "../game/pen.js";
import { say } from "../words.js";
import { cellsIn, has, without } from "./cells.js";
import { jot, notesOn } from "./notebook.js";

export class Pencil {
  #challenge;
  #empty;
  #suspect;

  /**
   * @param {Rules} rules
   * @param {string} challenge
   */
  constructor(rules, challenge) {
    const { empty, suspect } = notesOn(challenge);
    this.#challenge = challenge;
    this.#empty = cellsIn(rules, empty);
    this.#suspect = cellsIn(rules, suspect);
  }

  /** @param {Cell} cell It goes from unmarked to empty, to suspect, and back. */
  mark(cell) {
    if (has(this.#suspect, cell)) this.#suspect = without(this.#suspect, cell);
    else if (has(this.#empty, cell)) {
      this.#empty = without(this.#empty, cell);
      this.#suspect.push(cell);
    } else this.#empty.push(cell);
    jot(this.#challenge, { empty: this.#empty, suspect: this.#suspect });
  }

  /** @param {Cell} cell */
  wordsFor(cell) {
    return has(this.#empty, cell) ? say("cell.empty") : has(this.#suspect, cell) && say("cell.suspect");
  }

  /** @param {(cell: Cell) => "whole" | "corner" | "none"} room How much of a cell is free to write in. */
  drawings(room) {
    /** @type {(cells: Cell[], sign: string) => unknown[]} */
    const written = (cells, sign) =>
      cells.map(([x, y]) => {
        if (room([x, y]) === "corner") return inCell([x + 0.3, y - 0.25], "pencilled small", sign);
        return room([x, y]) === "whole" && inCell([x, y], "pencilled", sign);
      });
    return [written(this.#empty, "–"), written(this.#suspect, "?")];
  }
}
