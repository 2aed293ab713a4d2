// The geometry of cells and units.

/** @import { Cell, Rules, Squadron, Unit } from "./types.js" */

/** @type {(one: Cell, other: Cell) => boolean} */
export const same = (one, other) => one[0] === other[0] && one[1] === other[1];

/** @type {(cells: Cell[], cell: Cell) => boolean} */
export const has = (cells, cell) => cells.some((other) => same(other, cell));

/** @type {(cells: Cell[], cell: Cell) => Cell[]} */
export const without = (cells, cell) => cells.filter((other) => !same(other, cell));

/** @type {(cell: Cell, by: Cell) => Cell} */
export const plus = ([x, y], [dx, dy]) => [x + dx, y + dy];

/** @type {(to: Cell, from: Cell) => Cell} */
export const minus = ([x, y], [dx, dy]) => [x - dx, y - dy];

/** @type {(unit: Unit, by: Cell) => Unit} */
export const shifted = (unit, by) => unit.map((cell) => plus(cell, by));

/** @type {(rules: Rules, cell: Cell) => boolean} */
export const onBoard = ({ width, height }, [x, y]) => x >= 0 && x < width && y >= 0 && y < height;

/** @type {(rules: Rules, zone: string, cells: Cell[]) => boolean} */
export function inZone(rules, zone, cells) {
  const [x0, y0, x1, y1] = rules.zones[zone];
  return cells.every(([x, y]) => x0 <= x && x <= x1 && y0 <= y && y <= y1);
}

/** @type {(cells: Cell[]) => Cell[]} */
export const inReadingOrder = (cells) => [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0]);

/**
 * The top left and bottom right corners of the box around a unit.
 * @type {(unit: Unit) => [Cell, Cell]}
 */
export function corners(unit) {
  const [xs, ys] = [unit.map(([x]) => x), unit.map(([, y]) => y)];
  return [
    [Math.min(...xs), Math.min(...ys)],
    [Math.max(...xs), Math.max(...ys)],
  ];
}

/** @type {(rules: Rules, unit: Unit) => Unit} */
export function pushedOnBoard({ width, height }, unit) {
  const [[x0, y0], [x1, y1]] = corners(unit);
  return shifted(unit, [Math.max(-x0, Math.min(0, width - 1 - x1)), Math.max(-y0, Math.min(0, height - 1 - y1))]);
}

/**
 * A quarter turn that keeps the top left corner in its place.
 * @type {(unit: Unit) => Unit}
 */
export function turned(unit) {
  /** @type {Unit} */
  const spun = unit.map(([x, y]) => [-y, x]);
  return inReadingOrder(shifted(spun, minus(corners(unit)[0], corners(spun)[0])));
}

/**
 * One legal form of a squadron's units.
 * @type {(squadron: Squadron) => Unit}
 */
export function usualForm({ shape, size }) {
  /** @type {(length: number, y: number) => Unit} */
  const row = (length, y) => Array.from({ length }, (_, x) => [x, y]);
  if (shape === "dutchman") return [[0, 0], [size - 2, 0], ...row(size - 2, 1)];
  return shape === "line" || size < 4 ? row(size, 0) : [...row(size - 1, 0), [1, 1]];
}

/** @type {(value: unknown) => value is Cell} */
export const isCell = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isInteger);

/**
 * The board's cells among something that was stored, and may be anything by now.
 * @type {(rules: Rules, stored: unknown) => Cell[]}
 */
export const cellsIn = (rules, stored) =>
  (Array.isArray(stored) ? stored : []).filter((cell) => isCell(cell) && onBoard(rules, cell));
