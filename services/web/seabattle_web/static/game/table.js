// Both sides of a game: names, turns, clocks and boards.

import { serverNow } from "../api.js";
import { html, link, refill } from "../dom.js";
import { handInMark } from "../hashes.js";
import { isPerson, outcome, playersOf, say, seconds } from "../words.js";
import { boardView, fleetLeft } from "./board.js";
import { causeOf } from "./cause.js";
import { allowedMs, awaited, stateAfter } from "./state.js";

function sideView(playback, seat, linked, isOwn) {
  const { rules, players, rated, versions } = playback.events[0];
  const player = playersOf(playback.events[0])[seat];
  const board = boardView(rules, player);
  const [turn, clock, fleet] = ["turn", "clock", "fleet"].map((name) => html("div", { class: name }));
  const name = html("h3", null, linked && !isPerson(players[seat], rated) ? link(["bots", player], player) : player);
  const element = html(
    "div",
    { class: "side" },
    html("div", { class: "plate" }, name, handInMark(versions?.[seat]), turn, clock),
    board.element,
    fleet,
  );

  const tick = (state) => {
    const { usedMs, strikes } = state.boards[seat];
    const parts = [say("timeUsed", seconds(usedMs)), strikes > 0 && say("strikes", strikes)];
    if (linked && !playback.stopped && playback.seq === playback.events.length && awaited(state, seat)) {
      const waited = Math.max(0, serverNow() - playback.events.at(-1).at);
      parts[0] = say("timeLeft", seconds(Math.max(0, allowedMs(state, seat) - waited)));
    }
    refill(clock, parts.filter(Boolean).join(", "));
  };
  const draw = (state) => {
    const want = awaited(state, seat);
    element.classList.toggle("to-move", Boolean(want));
    refill(turn, want && `✎ ${say(`want.${want}`)}`);
    refill(fleet, fleetLeft(rules, state.boards[seat]));
    board.draw(state.boards[seat], (isOwn || playback.revealed) && state.boards[seat].units.length > 0);
    tick(state);
  };
  return { element, draw, tick };
}

// `linked` is false for a file, whose bots this arena may not know. The fleet of the seat `own` is always shown.
export function tableView(playback, signal, linked = true, own = -1) {
  const [{ rules }, players] = [playback.events[0], playersOf(playback.events[0])];
  const sides = [0, 1].map((seat) => sideView(playback, seat, linked, seat === own));
  const verdict = html("p", { class: "verdict", role: "status" });
  const cause = html("p", { class: "cause" });
  const legend = html("p", { class: "legend" });
  let state, drawn;
  playback.watch(() => {
    const moment = `${playback.seq} ${playback.revealed} ${playback.events.filter((event) => event.secret).length}`;
    if (moment === drawn) return;
    drawn = moment;
    state = stateAfter(playback.events, playback.seq);
    for (const side of sides) side.draw(state);
    refill(verdict, state.outcome && outcome(players, state.outcome));
    refill(cause, state.outcome && causeOf(state, playback.events, players));
    const marks = say(rules.shots > 1 && !playback.revealed ? "legend.salvo" : "legend.single");
    refill(legend, marks, rules.movable && playback.revealed && `   ${say("legend.voyage")}`);
  });
  const timer = setInterval(() => sides.forEach((side) => side.tick(state)), 100);
  signal.addEventListener("abort", () => clearInterval(timer));
  const boards = html(
    "div",
    { class: "sides" },
    sides.map((side) => side.element),
  );
  return html(
    "div",
    { class: rules.width > 14 ? "game broad" : "game" },
    boards,
    html("div", { class: "foot" }, legend, verdict, cause),
  );
}
