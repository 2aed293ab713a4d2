// The screen on which a fleet is placed.

/** @import { Piece } from "./draft.js" */
/** @import { Drag } from "./dragging.js" */
/** @import { Match, Screen } from "./match.js" */
/** @import { Cell, State } from "./types.js" */

import { html } from "../dom.js";
import { ink, outline, square } from "../game/pen.js";
import { say, term } from "../words.js";
import { askingButton, button, dim } from "./buttons.js";
import { has, minus, onBoard, shifted } from "./cells.js";
import { dockView } from "./dock.js";
import { Draft } from "./draft.js";
import { Grid } from "./grid.js";
import { explain, squadronName, unitName } from "./naming.js";
import { jot, notesOn } from "./notebook.js";
import { randomFleet } from "./requests.js";

/** @type {(draft: Draft) => string} */
function hint({ rules, held, chosen, drawing, sketch, fault }) {
  if (held) {
    const squadron = rules.fleet[held.squadron];
    const name = squadronName(squadron);
    if (sketch.length === squadron.size) return say("place.rubOut");
    if (drawing) return say(`place.draw.${squadron.shape}`, name, sketch.length, squadron.size);
    return say("place.put", name, Object.keys(rules.zones).length > 1 ? ` ${term("within", squadron.zone)}` : "");
  }
  return chosen && fault ? say("place.chosen", unitName(chosen.cells)) : say("place.complete");
}

/** @type {(match: Match, state: State) => Screen} */
export function placingScreen({ challenge, seat, status, signal }, state) {
  const { rules } = state.setup;
  const draft = new Draft(rules, notesOn(challenge.id).draft);
  const grid = new Grid(rules, "own", say("play.own"));
  /** @type {Cell | null} */
  let pointed = null;
  let pulling = false;

  const overlay = () => {
    const aiming = pointed && onBoard(rules, pointed) && (pulling || !(draft.drawing || draft.pieceAt(pointed)));
    const ghost = pointed && aiming && draft.landing(pointed);
    grid.overlay(
      draft.sketch.length > 0 && [ink("hull", draft.sketch.map(square)), ink("sketch", outline(draft.sketch))],
      draft.fault?.units.map((unit) => ink("at-fault", unit.map(square))),
      draft.chosen && ink("chosen", outline(draft.chosen.cells)),
      ghost && ink("ghost", outline(ghost)),
    );
  };
  const draw = () => {
    const { fault, chosen, sketch } = draft;
    grid.draw({ ...state.boards[seat.number], units: draft.units }, true, (cell) => {
      const piece = draft.pieceAt(cell);
      return [piece && squadronName(rules.fleet[piece.squadron]), has(sketch, cell) && say("cell.drawn")];
    });
    overlay();
    dock.draw();
    dim(turn, !chosen && (!draft.held || draft.drawing));
    dim(remove, !chosen && !sketch.length);
    dim(redraw, !chosen || !draft.isDrawn(chosen));
    if (fault && fault.why !== "missing") status.warn(explain(fault));
    else status.tell(hint(draft));
  };
  /** @type {(edit: () => void) => void} */
  const change = (edit) => {
    if (seat.answer) return;
    edit();
    jot(challenge.id, { draft });
    draw();
  };

  /** @type {(piece: Piece, from: Cell) => Drag} */
  const carry = (piece, from) => {
    const { cells } = piece;
    return {
      move: (cell) => change(() => draft.move(piece, shifted(cells, minus(cell, from)))),
      drop: (cell) => cell || change(() => draft.move(piece, cells)),
    };
  };
  /** @type {(from: Cell) => Drag} */
  const trace = (from) => {
    const { pieces } = draft;
    const before = pieces.length;
    // One stroke draws one unit, however far it goes on.
    const add = (/** @type {Cell} */ cell) => pieces.length === before && onBoard(rules, cell) && draft.draw(cell);
    return { move: (cell) => change(() => [from, cell].forEach(add)) };
  };
  /** @type {(squadron: number) => Drag} */
  const pull = (squadron) => ({
    move: (cell) => {
      [pulling, pointed] = [true, cell];
      change(() => draft.take(squadron));
    },
    drop: (cell) => {
      [pulling, pointed] = [false, null];
      change(() => cell && onBoard(rules, cell) && draft.putDown(draft.landing(cell)));
    },
  });
  const dock = dockView(
    draft,
    (squadron, byKey) => {
      change(() => draft.take(squadron));
      if (byKey) grid.focus();
      else if (Object.keys(rules.zones).length > 1) grid.showZone(rules.fleet[squadron].zone);
    },
    (squadron, down) => grid.follow(down, pull(squadron)),
  );

  const send = () => {
    change(() => draft.finishSketch());
    const { fault } = draft;
    if (!fault) return seat.send({ type: "place_fleet", units: draft.units });
    const missing = rules.fleet.flatMap((squadron, place) =>
      draft.left(place) ? [`${squadronName(squadron)} ×${draft.left(place)}`] : [],
    );
    status.warn(fault.why === "missing" ? say("fault.missing", missing.join(", ")) : explain(fault));
  };
  /** @type {(cell: Cell) => void} */
  const removeAt = (cell) => change(() => draft.remove(draft.pieceAt(cell) ?? draft.chosen));
  grid.hands = {
    tap: (cell) => change(() => draft.tap(cell)),
    point: (cell) => {
      pointed = cell;
      overlay();
    },
    grab: (cell, byFinger) => {
      const piece = draft.pieceAt(cell);
      if (piece) return carry(piece, cell);
      return draft.drawing && (!byFinger || has(draft.sketch, cell)) ? trace(cell) : null;
    },
    keys: {
      KeyR: (cell) => change(() => draft.turn(draft.pieceAt(pointed ?? cell) ?? draft.held ?? draft.chosen)),
      Delete: removeAt,
      Backspace: removeAt,
      KeyF: send,
    },
  };

  const turn = button("place.turn", () => change(() => draft.turn(draft.chosen ?? draft.held)));
  const remove = button("place.remove", () => change(() => draft.remove(draft.chosen)));
  const redraw = button("place.redraw", () => change(() => draft.redraw(draft.chosen)));
  redraw.hidden = rules.fleet.every(({ shape }) => shape === "line");
  const shuffle = async () => {
    const units = await randomFleet(rules.name, signal);
    change(() => draft.replace(units));
  };
  const tools = html(
    "div",
    { class: "tools" },
    [turn, remove, redraw],
    button("place.clear", () => change(() => draft.replace([]))),
    grid.lens,
    askingButton("place.random", shuffle, status.warn),
    button("place.ready", send, "main"),
  );
  const keys = html("p", { class: "note keys" }, say("place.keys"));
  return {
    element: html("div", { class: "placing" }, dock.element, grid.element, tools, keys),
    draw,
    focus: () => grid.focus(),
  };
}
