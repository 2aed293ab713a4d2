// The player's own waters, where a Dutchman that was hit is moved.

/** @import { Match } from "./match.js" */
/** @import { Cell, State } from "./types.js" */

import { html, svg } from "../dom.js";
import { CELL, hatching, ink, outline, square } from "../game/pen.js";
import { keyOf } from "../game/state.js";
import { say } from "../words.js";
import { button, dim } from "./buttons.js";
import { has, isCell, minus, plus, pushedOnBoard, shifted } from "./cells.js";
import { Grid } from "./grid.js";
import { decksAfloat, legalShifts, shiftFault } from "./legality.js";
import { explain } from "./naming.js";
import { jot, notesOn } from "./notebook.js";
import { cellContents } from "./report.js";

/**
 * @param {Match} match
 * @param {State} state
 */
export function movingView({ challenge, seat, status }, state) {
  const { rules } = state.setup;
  const grid = new Grid(rules, "own", say("play.own"));
  grid.close = false;
  /** @type {{by: Cell, helm: Cell, hit: number} | null} `helm` is the deck that the ship is held by, before the shift. */
  let move = null;

  const board = () => state.boards[seat.number];
  const ship = () => board().units[0];

  const drawMove = (/** @type {{by: Cell, helm: Cell}} */ { by, helm }) => {
    const places = legalShifts(rules, board()).map((shift) => plus(helm, shift));
    const [moved, afloat] = [shifted(ship(), by), shifted(decksAfloat(board()), by)];
    const [x, y] = plus(helm, by);
    const fault = shiftFault(rules, board(), by);
    grid.overlay(
      ink("berths", places.map(square)),
      ink("hull moved", afloat.map(square)),
      ink("hatching", moved.filter((cell) => !has(afloat, cell)).map(hatching)),
      ink("chosen", outline(moved)),
      fault?.units.map((cells) => ink("at-fault", cells.map(square))),
      svg("circle", { class: "helm", cx: (x + 0.5) * CELL, cy: (y + 0.5) * CELL, r: 5 }),
    );
    dim(go, Boolean(fault));
    return new Set(places.map(keyOf));
  };
  /** @param {State} newer */
  const draw = (newer = state) => {
    state = newer;
    if ((seat.want ?? seat.answer?.type) !== "move_dutchman") move = null;
    else if (move?.hit !== board().damage) {
      const { by, hit } = notesOn(challenge.id);
      const { damage } = board();
      move = { by: hit === damage && isCell(by) ? by : [0, 0], helm: decksAfloat(board())[0], hit: damage };
    }
    if (!move) grid.overlay();
    const [places, contents] = [move && drawMove(move), cellContents(board())];
    // The voyage would only clutter the board while there are still places to choose.
    grid.draw(state.outcome ? board() : { ...board(), voyage: [] }, true, (cell) => [
      ...contents(cell),
      places?.has(keyOf(cell)) && say("cell.berth"),
    ]);
    go.hidden = stay.hidden = !move;
  };

  /** @param {Cell} cell Where the helm should be. */
  const steer = (cell) => {
    if (!move || seat.answer) return;
    const [first] = pushedOnBoard(rules, shifted(ship(), minus(cell, move.helm)));
    move.by = minus(first, ship()[0]);
    jot(challenge.id, { by: move.by, hit: move.hit });
    draw();
    const fault = shiftFault(rules, board(), move.by);
    if (fault) status.warn(explain(fault));
    else status.calm();
  };
  /** @param {Cell} [by] */
  const send = (by = move?.by) => {
    if (!move || !by) return;
    const fault = shiftFault(rules, board(), by);
    if (fault) status.warn(explain(fault));
    else seat.send({ type: "move_dutchman", by });
  };
  const helmNow = () => (move ? plus(move.helm, move.by) : undefined);
  grid.hands = {
    tap: steer,
    step: (cell) => {
      steer(cell);
      grid.aim(helmNow() ?? cell);
    },
    grab: (cell) => {
      if (!move || !has(shifted(ship(), move.by), cell)) return null;
      const [held, helm] = [move, minus(cell, move.by)];
      return {
        move: (to) => {
          held.helm = helm;
          steer(to);
        },
        drop: () => grid.aim(helmNow() ?? cell),
      };
    },
    keys: { Enter: () => send(), Space: () => send() },
  };

  const stay = button("move.stay", () => send([0, 0]));
  const go = button("move.go", () => send(), "main");
  return { grid, tools: html("div", { class: "tools" }, grid.lens, stay, go), draw, helmNow };
}
