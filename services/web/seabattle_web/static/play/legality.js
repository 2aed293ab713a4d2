// The engine's checks of a fleet and of a Dutchman's shift, so that a slip is explained before it is sent.

/** @import { Board, Cell, Rules, Shape, Squadron, Unit } from "./types.js" */

import { keyOf } from "../game/state.js";
import { corners, has, inZone, onBoard, plus, shifted } from "./cells.js";

/**
 * @typedef {object} Fault
 * @property {string} code The engine's.
 * @property {string} why Finer than the code. It names a phrase.
 * @property {Unit[]} units What is at fault.
 * @property {Squadron} [squadron]
 */

/**
 * How near two cells are: 0 is the same cell, 1 side by side, 2 corner to corner, and 3 apart.
 * @type {(one: Cell, other: Cell) => number}
 */
function gap([x, y], [a, b]) {
  const [across, down] = [Math.abs(x - a), Math.abs(y - b)];
  return across > 1 || down > 1 ? 3 : across + down;
}

const FORBIDDEN_GAP = { anywhere: 0, at_corners: 1, never: 2 };

/** @type {(unit: Unit, reach: number) => boolean} */
function isJoined(unit, reach) {
  const reached = new Set(unit.slice(0, 1));
  for (const cell of reached) for (const other of unit) if (gap(cell, other) <= reach) reached.add(other);
  return reached.size === unit.length;
}

/**
 * What a unit lacks to have a shape, if anything.
 * @type {(unit: Unit, shape: Shape) => string | null}
 */
export function flawOf(unit, shape) {
  /** @type {(cell: Cell, by: Cell) => boolean} */
  const goesOn = (cell, by) => has(unit, plus(cell, by));
  const inRow = unit.some((cell) => goesOn(cell, [1, 0]));
  const inColumn = unit.some((cell) => goesOn(cell, [0, 1]));
  if (shape === "line") return isJoined(unit, 1) && !(inRow && inColumn) ? null : "line";
  if (shape === "joined") return isJoined(unit, 1) ? null : "joined";
  if (!isJoined(unit, 2)) return "apart";
  if (!inRow) return "row";
  if (!inColumn) return "column";
  const linked = unit.some((cell) =>
    [-1, 1].some((dx) => goesOn(cell, [dx, 1]) && !goesOn(cell, [dx, 0]) && !goesOn(cell, [0, 1])),
  );
  return linked ? null : "diagonal";
}

/** @type {(rules: Rules, unit: Unit) => Squadron | undefined} */
export const squadronOf = (rules, unit) =>
  rules.fleet.find(({ size, zone }) => size === unit.length && inZone(rules, zone, unit));

/** @type {(rules: Rules, unit: Unit) => Fault | null} */
function unitFault(rules, unit) {
  const units = [unit];
  const outside = unit.find((cell) => !onBoard(rules, cell));
  if (outside) return { code: "off_board", why: "outside", units: [[outside]] };
  if (new Set(unit.map(keyOf)).size < unit.length) return { code: "bad_shape", why: "twice", units };
  const squadron = squadronOf(rules, unit);
  if (!squadron) {
    const alike = rules.fleet.find(({ size }) => size === unit.length);
    if (!alike) return { code: "wrong_fleet", why: "size", units };
    return { code: "wrong_zone", why: "zone", units, squadron: alike };
  }
  const flaw = flawOf(unit, squadron.shape);
  return flaw ? { code: "bad_shape", why: flaw, units } : null;
}

/** @type {(rules: Rules, units: Unit[]) => Fault | null} */
function touchFault(rules, units) {
  for (const [place, unit] of units.entries()) {
    for (const other of units.slice(0, place)) {
      const nearest = Math.min(...unit.flatMap((cell) => other.map((deck) => gap(cell, deck))));
      if (nearest > FORBIDDEN_GAP[rules.touching]) continue;
      return { code: "units_touch", why: ["overlap", "side", "corner"][nearest], units: [other, unit] };
    }
  }
  return null;
}

/** @type {(rules: Rules, units: Unit[]) => Fault | null} */
function numbersFault(rules, units) {
  const tallies = rules.fleet.map(({ size, zone }) => ({
    wanted: rules.fleet.reduce((sum, like) => sum + (like.size === size && like.zone === zone ? like.count : 0), 0),
    found: units.filter((unit) => unit.length === size && inZone(rules, zone, unit)),
  }));
  if (tallies.every(({ wanted, found }) => found.length === wanted)) return null;
  const spare = tallies.flatMap(({ wanted, found }) => (found.length > wanted ? found : []));
  return { code: "wrong_fleet", why: spare.length ? "spare" : "missing", units: spare };
}

/**
 * The first fault of a fleet, which is the one that the engine would name.
 * @type {(rules: Rules, units: Unit[]) => Fault | null}
 */
export const fleetFault = (rules, units) =>
  units.map((unit) => unitFault(rules, unit)).find(Boolean) ?? touchFault(rules, units) ?? numbersFault(rules, units);

/** @type {(board: Board) => Cell[]} */
export const decksAfloat = ({ units, lostDecks }) => units[0].filter((_, deck) => !lostDecks.has(deck));

/** @type {(rules: Rules, board: Board, by: Cell) => Fault | null} */
export function shiftFault(rules, board, by) {
  const moved = shifted(board.units[0], by);
  if (!inZone(rules, rules.fleet[0].zone, moved)) return { code: "off_board", why: "outside", units: [] };
  const blocked = shifted(decksAfloat(board), by).filter((cell) => board.shots.has(keyOf(cell)));
  return blocked.length ? { code: "not_free", why: "fired", units: [blocked] } : null;
}

/** @type {(rules: Rules, board: Board) => Cell[]} */
export function legalShifts(rules, board) {
  const [[x0, y0]] = corners(board.units[0]);
  /** @type {Cell[]} */
  const shifts = [];
  for (let y = 0; y < rules.height; y++) for (let x = 0; x < rules.width; x++) shifts.push([x - x0, y - y0]);
  return shifts.filter((by) => !shiftFault(rules, board, by));
}
