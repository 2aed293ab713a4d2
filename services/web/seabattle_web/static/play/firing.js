// The rival's waters: single shots, salvos and pencil marks.

/** @import { Match } from "./match.js" */
/** @import { Cell, State } from "./types.js" */

import { html, refill, svg } from "../dom.js";
import { CELL, ink, square } from "../game/pen.js";
import { keyOf } from "../game/state.js";
import { cellName, say } from "../words.js";
import { button, dim } from "./buttons.js";
import { cellsIn, has, without } from "./cells.js";
import { Grid } from "./grid.js";
import { jot, notesOn } from "./notebook.js";
import { Pencil } from "./pencil.js";
import { cellContents } from "./report.js";

/** @type {(cell: Cell) => SVGElement} */
const sight = ([x, y]) =>
  svg(
    "g",
    { class: "sight", transform: `translate(${(x + 0.5) * CELL} ${(y + 0.5) * CELL})` },
    svg("circle", { r: 5.5 }),
    svg("path", { d: "M-9 0h6M3 0h6M0-9v6M0 3v6" }),
  );

/**
 * @param {Match} match
 * @param {State} state
 */
export function firingView({ challenge, seat, status }, state) {
  const { rules } = state.setup;
  const bySalvo = rules.shots > 1;
  const grid = new Grid(rules, "rival", say("play.rivals"));
  const pencil = new Pencil(rules, challenge.id);
  let aimed = cellsIn(rules, notesOn(challenge.id).salvo).slice(0, rules.shots);
  /** @type {Cell[]} The cells of an earlier salvo that the player is looking at. */
  let recalled = [];
  let pencilling = false;

  const board = () => state.boards[1 - seat.number];
  const isFired = (/** @type {Cell} */ cell) => board().shots.has(keyOf(cell));
  const salvoSize = () => Math.min(rules.shots, rules.width * rules.height - board().shots.size);
  const salvos = () => seat.events.filter((event) => event.type === "salvo_fired" && event.seat === seat.number);

  const overlay = () => {
    const flying = seat.answer?.cell ? [seat.answer.cell] : [];
    // A salvo's count leaves open which cells hit, so those may be marked too.
    const room = (/** @type {Cell} */ cell) => (isFired(cell) ? (bySalvo ? "corner" : "none") : "whole");
    const live = !state.outcome && [pencil.drawings(room), [...aimed, ...flying].map(sight)];
    grid.overlay(recalled.length > 0 && ink("recalled", recalled.map(square)), live);
  };
  /** @param {State} newer */
  const draw = (newer = state) => {
    state = newer;
    aimed = aimed.filter((cell) => !isFired(cell));
    const contents = cellContents(board());
    grid.draw(board(), Boolean(state.outcome), (cell) => [
      ...contents(cell),
      has(aimed, cell) && say("cell.aimed"),
      !state.outcome && pencil.wordsFor(cell),
    ]);
    overlay();
    refill(fire, say("fire.salvo", aimed.length, salvoSize()));
    dim(fire, seat.want !== "fire_salvo" || aimed.length < salvoSize());
    toggle.setAttribute("aria-pressed", String(pencilling));
    fire.hidden = !bySalvo || Boolean(state.outcome);
    toggle.hidden = Boolean(state.outcome);
  };
  /** @param {Cell[]} cells */
  const recall = (cells) => {
    if (!cells.length && !recalled.length) return;
    recalled = cells;
    overlay();
  };
  /** @param {Cell | null} cell */
  const point = (cell) => recall((cell && salvos().find(({ cells = [] }) => has(cells, cell))?.cells) ?? []);

  /** @param {Cell} cell */
  const mark = (cell) => {
    if (state.outcome || (isFired(cell) && !bySalvo)) return;
    pencil.mark(cell);
    draw();
  };
  /** @param {Cell} cell */
  const aim = (cell) => {
    if (has(aimed, cell)) aimed = without(aimed, cell);
    else if (aimed.length < salvoSize()) aimed = [...aimed, cell];
    else return status.warn(say("fire.full", salvoSize()));
    jot(challenge.id, { salvo: aimed });
    draw();
    status.calm();
  };
  const notNow = () => seat.answer || status.warn(say(seat.want ? "fire.moveFirst" : "fire.wait"));
  /** @param {Cell} cell */
  const tap = (cell) => {
    point(cell);
    if (state.outcome) return;
    if (pencilling) mark(cell);
    else if (isFired(cell)) status.warn(say("fire.again", cellName(cell)));
    else if (bySalvo) aim(cell);
    else if (seat.want === "fire") seat.send({ type: "fire", cell });
    else notNow();
  };
  const fireSalvo = () => {
    if (!bySalvo || state.outcome) return;
    if (seat.want !== "fire_salvo") notNow();
    else if (aimed.length < salvoSize()) status.warn(say("fire.short", salvoSize(), aimed.length));
    else seat.send({ type: "fire_salvo", cells: aimed });
  };
  grid.hands = { tap, mark, point, keys: { KeyP: mark, KeyF: fireSalvo } };

  const fire = button("fire.salvo", fireSalvo, "main");
  const toggle = button("fire.pencil", () => {
    pencilling = !pencilling;
    draw();
    status.calm();
  });
  return { grid, tools: html("div", { class: "tools" }, toggle, grid.lens, fire), draw, recall };
}
