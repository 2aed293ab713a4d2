// The screen with both boards, from the moment that the player's fleet is placed.

/** @import { Grid } from "./grid.js" */
/** @import { Match, Screen } from "./match.js" */
/** @import { State } from "./types.js" */

import { html, refill } from "../dom.js";
import { fleetLeft } from "../game/board.js";
import { say } from "../words.js";
import { firingView } from "./firing.js";
import { logView } from "./log.js";
import { movingView } from "./moving.js";
import { rivalName } from "./naming.js";
import { latestMoves, whyItEnded } from "./report.js";

/** @type {(title: string, view: {grid: Grid, tools: HTMLElement}) => {element: HTMLElement, fleet: HTMLElement}} */
function sideView(title, { grid, tools }) {
  const fleet = html("div", { class: "fleet" });
  return { element: html("div", { class: "side" }, html("h3", null, title), grid.element, tools, fleet), fleet };
}

/** @type {(match: Match, first: State) => Screen} */
export function battleScreen(match, first) {
  const { seat, status, challenge } = match;
  const { rules } = first.setup;
  const bySalvo = rules.shots > 1;
  const names = [0, 1].map((number) => (number === seat.number ? say("play.you") : rivalName(challenge.rival)));
  const [firing, moving] = [firingView(match, first), movingView(match, first)];
  const [rivals, own] = [sideView(say("play.rivals"), firing), sideView(say("play.own"), moving)];
  const log = logView(seat, names, firing.recall);
  const legend = html("p", { class: "legend" });
  const keys = html("p", { class: "note keys" }, say("fire.keys"), bySalvo && ` ${say("fire.salvoKeys")}`);
  let [wasMoving, wasOver] = [false, false];

  // The screen and the keyboard go to the board on which the player must act.
  const followTurn = (/** @type {boolean} */ over) => {
    const helm = moving.helmNow();
    if (Boolean(helm) !== wasMoving && !over) {
      moving.grid.close = wasMoving = Boolean(helm);
      (helm ? moving : firing).grid.focus(helm);
    }
    if (over && !wasOver) firing.grid.close = moving.grid.close = false;
    wasOver = over;
  };
  /** @param {State} state */
  const news = (state) => {
    const latest = latestMoves(seat.events, seat.number, names);
    if (state.outcome) return whyItEnded(state, state.outcome, seat.number, names);
    if (moving.helmNow()) return `${latest} ${say("move.how")}`;
    return latest || say(bySalvo ? "fire.salvoHow" : "fire.how", rules.shots);
  };
  /** @param {State} state */
  const draw = (state) => {
    const over = Boolean(state.outcome);
    firing.draw(state);
    moving.draw(state);
    log.draw();
    refill(rivals.fleet, fleetLeft(rules, state.boards[1 - seat.number]));
    refill(own.fleet, fleetLeft(rules, state.boards[seat.number]));
    rivals.element.classList.toggle("to-move", Boolean(seat.want?.startsWith("fire")));
    own.element.classList.toggle("to-move", seat.want === "move_dutchman");
    const marks = say(bySalvo && !over ? "legend.salvo" : "legend.single");
    refill(legend, marks, over ? rules.movable && `   ${say("legend.voyage")}` : `\n${say("fire.pencilLegend")}`);
    keys.hidden = over;
    status.tell(news(state));
    followTurn(over);
  };
  const element = html(
    "div",
    { class: "battle" },
    rivals.element,
    own.element,
    html("div", null, legend, keys),
    log.element,
  );
  return { element, draw, focus: () => firing.grid.focus() };
}
