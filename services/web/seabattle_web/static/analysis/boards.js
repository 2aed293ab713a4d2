// What an analysis draws on a board: the odds before a move, and the cells that were likelier than its own.

/** @import { Cells } from "../game/heat.js" */
/** @import { Move } from "./types.js" */

import { svg } from "../dom.js";
import { heatMap } from "../game/heat.js";
import { CELL, range } from "../game/pen.js";
import { chanceOf, hasBetter } from "./shots.js";

/** @typedef {{width: number, height: number}} Size */

/** @type {(move: Move, size: Size) => Cells | null} */
function oddsOf({ odds, shots }, { width, height }) {
  if (odds === null) return null;
  const [bytes, top] = [atob(odds), Math.max(...shots.map((shot) => shot.best_chance ?? 0))];
  const cells = range(height).map((y) =>
    range(width).map((x) => (bytes.charCodeAt(y * width + x) / 255) * top || null),
  );
  // The bytes are rounded, and must not disagree with what is said of a shot.
  for (const { cell, chance } of shots) cells[cell[1]][cell[0]] = chance;
  return cells;
}

/** @type {(cell: number[]) => string} */
const diamond = ([x, y]) =>
  `M${(x + 0.5) * CELL} ${y * CELL}l${CELL / 2} ${CELL / 2}l${-CELL / 2} ${CELL / 2}l${-CELL / 2} ${-CELL / 2}z`;

/**
 * `draw` takes the latest move at this board.
 * @param {SVGSVGElement} sheet
 * @param {Size} size
 * @returns {{legend: HTMLElement, draw: (move: Move | undefined, showsOdds: boolean) => void}}
 */
export function boardNotes(sheet, size) {
  const [heat, better] = [heatMap(sheet, size, chanceOf), svg("path", { class: "better" })];
  sheet.append(better);
  let drawn = "";
  /** @type {(move: Move | undefined, showsOdds: boolean) => void} */
  const draw = (move, showsOdds) => {
    if (drawn === (drawn = `${move?.seq} ${showsOdds}`)) return;
    heat.draw(move && showsOdds ? oddsOf(move, size) : null, move?.shots[0].cell);
    const cells = move?.shots.flatMap((shot) => (shot.best && hasBetter(shot) ? [shot.best] : [])) ?? [];
    better.setAttribute("d", cells.map(diamond).join(""));
  };
  return { legend: heat.legend, draw };
}
