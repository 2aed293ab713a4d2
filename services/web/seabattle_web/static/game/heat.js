// A number for each cell, drawn as a wash under a board's shots.

import { html, refill, svg } from "../dom.js";
import { cellName, number, say } from "../words.js";
import { square } from "./pen.js";

/** @typedef {(number | null)[][]} Cells Rows, from the top. A cell that has null is left blank. */
/** @typedef {[number, number]} Cell */

const [FAINTEST, DEEPEST] = [0.06, 0.85];
/** @type {Record<string, Cell | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(value: number) => string} */
export function figure(value) {
  const size = Math.abs(value);
  const notation = size >= 1e9 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  return number(value, Number.isInteger(value) && size < 1e9 ? {} : { notation, maximumSignificantDigits: 4 });
}

/**
 * Adds a heat map to a board's drawing, its `.sheet`. `legend` is for the caller to put under the board. It has the
 * scale, and the number of the cell that is pointed at, touched, or reached by the arrow keys.
 *
 * `draw` takes null for no map. Until the viewer chooses a cell, the legend reads the one that is `marked`.
 * @param {SVGSVGElement} sheet
 * @param {{width: number, height: number}} size
 * @param {(value: number) => string} [format]
 * @returns {{legend: HTMLElement, draw: (cells: Cells | null, marked?: Cell | null) => void}}
 */
export function heatMap(sheet, { width, height }, format = figure) {
  const [wash, cursor] = [svg("g", { class: "heat" }), svg("path", { class: "heat-cursor" })];
  const paper = /** @type {SVGElement} */ (sheet.querySelector(".blank"));
  sheet.querySelector(".ruling")?.before(wash);
  sheet.append(cursor);
  const [scale, reading] = [html("span", { class: "scale" }), html("b", { class: "reading" })];
  const legend = html("p", { class: "heat-legend", hidden: true }, scale, reading);
  /** @type {{cells: Cells | null, marked: Cell | null, chosen: Cell | null}} */
  const now = { cells: null, marked: null, chosen: null };

  const read = () => {
    const cell = now.cells && (now.chosen ?? now.marked);
    const value = cell && now.cells?.[cell[1]]?.[cell[0]];
    cursor.setAttribute("d", cell && now.chosen ? square(cell) : "");
    refill(reading, cell && `${cellName(cell)}: ${typeof value === "number" ? format(value) : say("heat.none")}`);
  };
  /** @type {(cell: Cell | null, isByKey?: boolean) => void} */
  const choose = (cell, isByKey = false) => {
    // A screen reader should say what was asked for, and not each move of a game that plays.
    reading.setAttribute("aria-live", isByKey ? "polite" : "off");
    now.chosen = cell;
    read();
  };
  /** @type {(x: number, y: number) => boolean} */
  const isInside = (x, y) => x >= 0 && y >= 0 && x < width && y < height;
  /** @param {PointerEvent} event */
  const point = ({ clientX, clientY }) => {
    const box = paper.getBoundingClientRect();
    const x = Math.floor(((clientX - box.left) / box.width) * width);
    const y = Math.floor(((clientY - box.top) / box.height) * height);
    choose(isInside(x, y) ? [x, y] : null);
  };
  sheet.addEventListener("pointermove", point);
  sheet.addEventListener("pointerdown", point);
  sheet.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && choose(null));
  sheet.addEventListener("blur", () => choose(null));
  // A click must not give it the keyboard, or the arrows would stop stepping through the game.
  sheet.addEventListener("mousedown", (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null | undefined} */ (sheet.parentElement?.closest("[tabindex]"))?.focus({
      preventScroll: true,
    });
  });
  sheet.addEventListener("keydown", (event) => {
    const step = STEPS[event.code];
    if (!step || !now.cells || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [x, y] = now.chosen ?? now.marked ?? [0, 0];
    choose(isInside(x + step[0], y + step[1]) ? [x + step[0], y + step[1]] : [x, y], true);
  });

  /** @type {(cells: Cells | null, marked?: Cell | null) => void} */
  const draw = (cells, marked = null) => {
    Object.assign(now, { cells, marked });
    const values = cells?.flat().filter((value) => value !== null) ?? [];
    const [least, most] = [Math.min(...values), Math.max(...values)];
    /** @type {(value: number) => number} */
    const depth = (value) => FAINTEST + (DEEPEST - FAINTEST) * (most > least ? (value - least) / (most - least) : 0.3);
    const washed = cells?.flatMap((row, y) =>
      row.flatMap((value, x) =>
        value === null ? [] : [svg("path", { d: square([x, y]), "fill-opacity": depth(value).toFixed(3) })],
      ),
    );
    wash.replaceChildren(...(washed ?? []));
    legend.hidden = !cells;
    if (cells) {
      sheet.setAttribute("tabindex", "0");
      sheet.setAttribute("aria-description", say("heat.keys"));
    }
    refill(scale, values.length > 0 && [format(least), most > least && [html("span", { class: "ramp" }), format(most)]]);
    read();
  };
  return { legend, draw };
}
