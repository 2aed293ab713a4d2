// A fleet while it is being placed. It may be illegal for now.

/** @import { Fault } from "./legality.js" */
/** @import { Cell, Rules, Unit } from "./types.js" */

import {
  cellsIn,
  has,
  inReadingOrder,
  inZone,
  minus,
  pushedOnBoard,
  shifted,
  turned,
  usualForm,
  without,
} from "./cells.js";
import { flawOf, fleetFault, squadronOf } from "./legality.js";

/** @typedef {{squadron: number, cells: Unit}} Piece A unit, and its squadron's place in the rules. */

export class Draft {
  /** @type {Piece[]} */
  pieces = [];
  /** @type {Piece | null} The piece that was touched last. */
  chosen = null;
  /** @type {Piece | null} What the next tap on a free cell puts down. If there is none, that tap moves `chosen`. */
  held = null;
  /** @type {Cell[]} The cells drawn so far of a held unit that has no one form. */
  sketch = [];

  /**
   * @param {Rules} rules
   * @param {any} stored What `toJSON` once gave, or anything else.
   */
  constructor(rules, stored) {
    /** @type {Rules} */
    this.rules = rules;
    for (const piece of Array.isArray(stored?.pieces) ? stored.pieces : []) {
      const cells = cellsIn(rules, piece?.cells);
      if (cells.length === rules.fleet[piece?.squadron]?.size && this.left(piece.squadron))
        this.pieces.push({ squadron: piece.squadron, cells });
    }
    this.#takeNext(stored?.held);
    if (this.drawing) this.sketch = cellsIn(rules, stored?.sketch).slice(0, this.held?.cells.length);
  }

  toJSON() {
    return { pieces: this.pieces, held: this.held?.squadron, sketch: this.sketch };
  }

  get units() {
    return this.pieces.map((piece) => piece.cells);
  }

  get drawing() {
    return this.held !== null && this.isDrawn(this.held);
  }

  /** @returns {Fault | null} */
  get fault() {
    if (this.held && this.sketch.length === this.held.cells.length) {
      const why = flawOf(this.sketch, this.rules.fleet[this.held.squadron].shape);
      if (why) return { code: "bad_shape", why, units: [this.sketch] };
    }
    // The engine would take a tank at sea for one ship too many, which says less.
    for (const { squadron: place, cells } of this.pieces) {
      const squadron = this.rules.fleet[place];
      if (!inZone(this.rules, squadron.zone, cells))
        return { code: "wrong_zone", why: "zone", units: [cells], squadron };
    }
    return fleetFault(this.rules, this.units);
  }

  /** @param {Piece} piece */
  isDrawn({ squadron }) {
    return this.rules.fleet[squadron].shape !== "line";
  }

  /** @param {number} squadron */
  left(squadron) {
    return this.rules.fleet[squadron].count - this.pieces.filter((piece) => piece.squadron === squadron).length;
  }

  /** @param {Cell} cell */
  pieceAt(cell) {
    if (this.chosen && has(this.chosen.cells, cell)) return this.chosen;
    return this.pieces.findLast((piece) => has(piece.cells, cell)) ?? null;
  }

  /**
   * Where a tap on a free cell would put a whole unit.
   * @param {Cell} cell
   */
  landing(cell) {
    const piece = this.held ?? this.chosen;
    return piece && pushedOnBoard(this.rules, shifted(piece.cells, minus(cell, piece.cells[0])));
  }

  /** @param {number} squadron */
  take(squadron) {
    if (squadron !== this.held?.squadron) {
      this.held = { squadron, cells: usualForm(this.rules.fleet[squadron]) };
      this.sketch = [];
    }
    this.chosen = null;
  }

  /** @param {Cell} cell */
  tap(cell) {
    const piece = has(this.sketch, cell) ? null : this.pieceAt(cell);
    if (piece && piece === this.chosen) this.turn(piece);
    else if (piece) {
      this.chosen = piece;
      if (!this.sketch.length) this.held = null;
    } else if (has(this.sketch, cell)) this.sketch = without(this.sketch, cell);
    else if (this.drawing) this.draw(cell);
    else this.putDown(this.landing(cell));
  }

  /** @param {Cell} cell */
  draw(cell) {
    if (!this.held || has(this.sketch, cell)) return;
    if (this.sketch.length === this.held.cells.length) return;
    this.sketch = [...this.sketch, cell];
    this.chosen = null;
    this.finishSketch();
  }

  // A sketch that has all its cells and the right shape becomes a piece.
  finishSketch() {
    if (!this.held || this.sketch.length < this.held.cells.length) return;
    if (!flawOf(this.sketch, this.rules.fleet[this.held.squadron].shape)) this.putDown(inReadingOrder(this.sketch));
  }

  /** @param {Unit | null} cells The place for the held unit, or else for the chosen one. */
  putDown(cells) {
    if (cells && this.held) {
      this.pieces.push((this.chosen = { squadron: this.held.squadron, cells }));
      this.sketch = [];
      this.#takeNext(this.held.squadron);
    } else if (cells && this.chosen) this.move(this.chosen, cells);
  }

  /**
   * @param {Piece} piece
   * @param {Unit} cells
   */
  move(piece, cells) {
    piece.cells = pushedOnBoard(this.rules, cells);
    this.chosen = piece;
    if (!this.held) this.#takeNext();
  }

  /** @param {Piece | null} piece */
  turn(piece) {
    if (piece && piece === this.held) piece.cells = turned(piece.cells);
    else if (piece) this.move(piece, turned(piece.cells));
  }

  /** @param {Piece | null} piece It goes back into the hand. With none, the sketch is rubbed out. */
  remove(piece) {
    this.pieces = this.pieces.filter((other) => other !== piece);
    if (piece) this.take(piece.squadron);
    else this.sketch = [];
  }

  /** @param {Piece | null} piece It becomes a sketch again. */
  redraw(piece) {
    if (!piece || !this.isDrawn(piece)) return;
    this.remove(piece);
    this.sketch = piece.cells;
  }

  /** @param {Unit[]} units A legal fleet, or none. */
  replace(units) {
    const { rules } = this;
    this.pieces = units.map((cells) => ({
      squadron: rules.fleet.findIndex((squadron) => squadron === squadronOf(rules, cells)),
      cells: inReadingOrder(cells),
    }));
    this.chosen = this.held = null;
    this.sketch = [];
    this.#takeNext();
  }

  /** @param {number} [rather] */
  #takeNext(rather) {
    const open = [...this.rules.fleet.keys()].filter((squadron) => this.left(squadron) > 0);
    const squadron = open.find((other) => other === rather) ?? open.at(0);
    if (squadron === undefined) this.held = null;
    else if (squadron !== this.held?.squadron) this.held = { squadron, cells: usualForm(this.rules.fleet[squadron]) };
  }
}
