// A finished game's analysis, which follows its replay.

/** @import { Analysis, Move, Stage } from "./types.js" */

import { html, refill } from "../dom.js";
import { playersOf, say } from "../words.js";
import { boardNotes } from "./boards.js";
import { chartView } from "./chart.js";
import { markOf, noteOn, verdictOn } from "./shots.js";
import { summaryView } from "./summary.js";

/** @type {(analysis: Analysis, stage: Stage) => HTMLElement} */
export function analysisView({ moves, sides }, { playback, table, signal, onOdds }) {
  const frame = { class: "analysis", tabindex: -1, "aria-label": say("analysis.title") };
  if (moves.length === 0) return html("section", frame, html("p", null, say("analysis.noShots")));
  const [{ rules }, players] = [playback.events[0], playersOf(playback.events[0])];

  /** @param {Move | undefined} move */
  const go = (move) => move && playback.seek(move.seq);
  // Both go round, so that neither button is ever dead.
  /** @param {Move[]} some */
  const toNext = (some) => go(some.find((move) => move.seq > playback.seq) ?? some[0]);
  /** @param {Move[]} some */
  const toPrevious = (some) => go(some.findLast((move) => move.seq < playback.seq) ?? some.at(-1));
  const marked = moves.filter(markOf);
  const jumps = [
    html("button", { onclick: () => toPrevious(marked) }, say("analysis.previous")),
    html("button", { onclick: () => toNext(marked) }, say("analysis.next")),
  ];
  const summary = summaryView(sides, players, (seat, mark) =>
    toNext(moves.filter((move) => move.seat === seat && move.shots.some((shot) => shot.mark === mark))),
  );

  const chart = chartView(moves, players, go);
  const sheets = /** @type {NodeListOf<SVGSVGElement>} */ (table.querySelectorAll(".sheet"));
  const boards = [...sheets].map((sheet) => boardNotes(sheet, rules));
  const hasOdds = sides.some((side) => side.weighed);
  const odds = html("input", { type: "checkbox", checked: hasOdds && !onOdds, onchange: draw });
  const verdict = html("p", { class: rules.shots > 1 ? "judged salvo" : "judged", role: "status" });

  function draw() {
    if (signal.aborted) return;
    const at = moves.findLastIndex((move) => move.seq <= playback.seq);
    const [move, past] = [moves[at], moves.slice(0, at + 1)];
    chart.show(at);
    for (const [owner, board] of boards.entries()) {
      board.draw(
        past.findLast(({ seat }) => seat !== owner),
        odds.checked,
      );
    }
    onOdds?.(odds.checked);
    verdict.ariaLive = playback.playing ? "off" : "polite";
    refill(verdict, move && [html("b", null, players[move.seat]), move.shots.map((shot) => [" ", verdictOn(shot)])]);
  }

  const notes = new Map(moves.map((move) => [move.seq, noteOn(move)]));
  playback.update({ noteOn: (/** @type {number} */ seq) => notes.get(seq) });
  // The list of moves goes only as far as the replay has come.
  if (playback.playing) playback.seek(playback.events.length);
  playback.watch(draw);

  const tools = html(
    "div",
    { class: "controls" },
    marked.length > 0 ? jumps : html("span", null, say("analysis.noMarks")),
    hasOdds && html("label", null, odds, say("analysis.odds")),
  );
  const scales = boards.map(({ legend }) => html("div", null, legend));
  table.querySelector(".sides")?.after(html("div", { class: "scales" }, scales));
  return html(
    "section",
    frame,
    html("div", { class: "course" }, chart.element, tools, verdict),
    html("div", null, summary, html("p", { class: "note" }, say("analysis.method"))),
  );
}
