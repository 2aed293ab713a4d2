// A board that takes taps, drags and keys, and tells a screen reader what is in each cell.

/** @import { Drag } from "./dragging.js" */
/** @import { Board, Cell, Rules } from "./types.js" */

import { html, svg } from "../dom.js";
import { boardView } from "../game/board.js";
import { CELL, inCell, range } from "../game/pen.js";
import { keyOf } from "../game/state.js";
import { cellName, say, term } from "../words.js";
import { button } from "./buttons.js";
import { inZone, plus, pushedOnBoard } from "./cells.js";
import { followDrag } from "./dragging.js";
import { pinRowNumbers } from "./margin.js";

/**
 * @typedef {object} Hands What the player can do on a board.
 * @property {(cell: Cell) => void} [tap] Enter and Space too, unless `keys` has them.
 * @property {(cell: Cell) => void} [mark] The right button, or a long press.
 * @property {(cell: Cell | null) => void} [point] The mouse or the cursor has come to a cell, or left the board.
 * @property {(cell: Cell) => void} [step] The arrows have moved the cursor.
 * @property {(cell: Cell, byFinger: boolean) => Drag | null} [grab]
 * @property {Record<string, (cell: Cell) => void>} [keys] By `code`, which is the same in every layout.
 */

const FINGER_PX = 28;
const TOO_SMALL_PX = 22;
/** @type {Record<string, Cell>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-99, 0],
  End: [99, 0],
  PageUp: [0, -99],
  PageDown: [0, 99],
};

/** @type {(rules: Rules) => boolean} */
export const isBroad = (rules) => rules.width > 14;

/** @type {(rules: Rules) => [string, number[]][]} */
const namedZones = (rules) => (Object.keys(rules.zones).length > 1 ? Object.entries(rules.zones) : []);

export class Grid {
  /** @type {Hands} */
  hands = {};
  /** @type {Cell} */
  #cursor = [0, 0];
  /** @type {Map<string, {cell: Cell, square: SVGElement}>} */
  #squares = new Map();
  #layer = svg("g", { class: "jottings" });
  #ring = svg("rect", { class: "cursor", width: CELL, height: CELL });
  #gripped = false;
  #byFinger = false;
  #rules;
  #label;
  #board;
  /** @type {SVGSVGElement} */
  #sheet;

  /**
   * @param {Rules} rules
   * @param {string} name It is unique on the page.
   * @param {string} label
   */
  constructor(rules, name, label) {
    this.#rules = rules;
    this.#label = label;
    this.#board = boardView(rules, label);
    const sheet = (this.#sheet = this.#board.element);
    const zones = namedZones(rules).map(([zone, [x0, y0, x1, y1]]) =>
      inCell([(x0 + x1) / 2, (y0 + y1) / 2], "zone-name", term("zone", zone)),
    );
    sheet.querySelector(".ruling")?.after(...zones);
    sheet.append(this.#layer, this.#ring);
    for (const drawing of sheet.children) drawing.setAttribute("aria-hidden", "true");
    /** @type {(y: number) => SVGElement[]} */
    const row = (y) => range(rules.width).map((x) => this.#square(name, [x, y]));
    sheet.append(...range(rules.height).map((y) => svg("g", { role: "row" }, row(y))));
    const attributes = { role: "grid", tabindex: 0, width: (rules.width + 1.2) * FINGER_PX };
    for (const [attribute, value] of Object.entries(attributes)) sheet.setAttribute(attribute, String(value));

    /** @type {HTMLElement} */
    this.element = html("div", { class: "waters", id: name }, sheet);
    if (isBroad(rules)) pinRowNumbers(rules, sheet, this.element);
    this.lens = button("play.closer", () => (this.close = !this.close), "lens");
    this.lens.hidden = !isBroad(rules);
    this.close = true;
    this.#setCursor(this.#cursor);
    this.#listen();
  }

  // On a small screen a broad board is either close, and scrolls, or whole.
  get close() {
    return this.element.classList.contains("close");
  }

  set close(close) {
    this.element.classList.toggle("close", close && isBroad(this.#rules));
    this.lens.textContent = say(close ? "play.whole" : "play.closer");
  }

  /**
   * @param {Board} board
   * @param {boolean} revealed
   * @param {(cell: Cell) => unknown[]} contents The words for a cell. Those that are empty are left out.
   */
  draw(board, revealed, contents) {
    this.#board.draw(board, revealed);
    this.#sheet.setAttribute("aria-label", this.#label);
    const zones = namedZones(this.#rules).map(([zone]) => zone);
    for (const { cell, square } of this.#squares.values()) {
      const zone = zones.find((name) => inZone(this.#rules, name, [cell]));
      const label = [cellName(cell), zone && term("zone", zone), ...contents(cell)].filter(Boolean).join(", ");
      if (square.getAttribute("aria-label") !== label) square.setAttribute("aria-label", label);
    }
  }

  /** @param {unknown[]} drawings What lies over the board, in place of what did. */
  overlay(...drawings) {
    this.#layer.replaceChildren(svg("g", null, drawings));
  }

  /** @param {Cell} [cell] Where the cursor goes. It is brought into view. */
  focus(cell = this.#cursor) {
    this.#sheet.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
    this.#setCursor(cell)?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** @param {string} zone A board that scrolls is brought to it. */
  showZone(zone) {
    this.element.scrollLeft = (this.element.scrollWidth * this.#rules.zones[zone][0]) / this.#rules.width;
  }

  /** @param {Cell} cell Where the cursor goes, with nothing scrolled. */
  aim(cell) {
    this.#setCursor(cell);
  }

  /**
   * @param {PointerEvent} down It may be outside the board.
   * @param {Drag} drag
   */
  follow(down, drag) {
    followDrag(down, this.#sheet, this.element, drag);
  }

  /**
   * @param {string} name
   * @param {Cell} cell
   */
  #square(name, cell) {
    const [x, y] = cell;
    const square = svg("rect", {
      id: `${name}-${x}-${y}`,
      role: "gridcell",
      x: x * CELL,
      y: y * CELL,
      width: CELL,
      height: CELL,
      onclick: () => this.#tap(cell),
      onpointerdown: (/** @type {PointerEvent} */ down) => this.#press(cell, down),
      onpointerenter: (/** @type {PointerEvent} */ { pointerType }) =>
        pointerType === "touch" || this.hands.point?.(cell),
      oncontextmenu: (/** @type {Event} */ menu) => {
        if (this.hands.mark || this.#gripped) menu.preventDefault();
        this.hands.mark?.(cell);
      },
    });
    this.#squares.set(keyOf(cell), { cell, square });
    return square;
  }

  #listen() {
    const sheet = this.#sheet;
    sheet.addEventListener("keydown", (key) => this.#onKey(key));
    for (const type of ["pointerleave", "blur"]) sheet.addEventListener(type, () => this.hands.point?.(null));
    // A finger scrolls the page, unless it has hold of something.
    sheet.addEventListener("touchmove", (move) => this.#gripped && move.preventDefault(), { passive: false });
  }

  /** @param {Cell} cell */
  #setCursor(cell) {
    [this.#cursor] = pushedOnBoard(this.#rules, [cell]);
    const square = this.#squares.get(keyOf(this.#cursor))?.square;
    this.#ring.setAttribute("transform", `translate(${this.#cursor.map((n) => n * CELL)})`);
    this.#sheet.setAttribute("aria-activedescendant", square?.id ?? "");
    return square;
  }

  /**
   * @param {Cell} cell
   * @param {PointerEvent} down
   */
  #press(cell, down) {
    this.#byFinger = down.pointerType === "touch";
    const drag = down.isPrimary && down.button === 0 && this.hands.grab?.(cell, this.#byFinger);
    this.#gripped = Boolean(drag);
    if (drag) this.follow(down, drag);
  }

  /** @param {Cell} cell */
  #tap(cell) {
    const square = this.#setCursor(cell);
    const tiny = (square?.getBoundingClientRect().width ?? 0) < TOO_SMALL_PX;
    if (!(tiny && this.#byFinger && !this.close && this.lens.offsetParent)) return this.hands.tap?.(cell);
    // A finger covers several such cells, so it only says where to look.
    this.close = true;
    this.focus();
  }

  /** @param {KeyboardEvent} key */
  #onKey(key) {
    if (key.ctrlKey || key.altKey || key.metaKey) return;
    const code = key.key === "Enter" ? "Enter" : key.code;
    const act = this.hands.keys?.[code] ?? (["Enter", "Space"].includes(code) ? this.hands.tap : null);
    if (!act && !STEPS[key.key]) return;
    key.preventDefault();
    if (STEPS[key.key]) {
      this.#setCursor(plus(this.#cursor, STEPS[key.key]))?.scrollIntoView({ block: "nearest", inline: "nearest" });
      this.hands.step?.(this.#cursor);
    } else if (!key.repeat) act?.(this.#cursor);
    this.hands.point?.(this.#cursor);
  }
}
