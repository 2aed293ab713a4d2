// Large standings beside one game after another. Without an id, the tournaments that are running take turns.

import { get, path, pause, poll } from "../api.js";
import { html, link, refill } from "../dom.js";
import { runChannel } from "../game/channel.js";
import { paceChoice } from "../game/controls.js";
import { showFinal } from "../projector/final.js";
import { slidesView } from "../projector/slides.js";
import { newest, runningNow, takingTurns } from "../projector/turns.js";
import { progress } from "../standings.js";
import { isStopped, struckIn, winnerLine } from "../tournament/results.js";
import { say } from "../words.js";

const SLIDE_MS = 8000;

export async function projectorPage(main, { id, query, signal }) {
  const final = query.has("final") && (id ?? (await newest(signal)));
  if (final) return showFinal(main, final, query, signal);
  const [heading, channel, slides] = [html("div"), html("div", { class: "channel" }), slidesView()];
  const corner = html(
    "p",
    { class: "actions corner" },
    html("button", { onclick: slides.advance }, say("slide.next")),
    paceChoice(),
    link(id ? ["tournaments", id] : [], say("leave")),
  );
  const board = html("div", { class: "scoreboard" }, heading, slides.elements);
  main.append(html("div", { class: "projector" }, board, channel), corner);
  const nextTurn = id ? () => ({ id }) : takingTurns(signal);
  let [turn, outdated] = [{}, false];

  const look = async () => {
    const asked = turn;
    // Asked for, not streamed: the page's one stream is the game's.
    const report = asked.id && (await get(path("tournaments", asked.id), null, signal));
    const stopped = report && (await isStopped(report, signal));
    const givesWay = !id && (asked.isFiller || stopped) && (await runningNow(signal)).length > 0;
    if (asked !== turn) return;
    outdated = givesWay;
    if (!report) return;
    const title = html("h1", null, report.title || report.id);
    refill(heading, title, progress(report, stopped), winnerLine(report), struckIn(report));
    slides.show(report);
  };
  // The table changes only between games, so it never stands beside another tournament's.
  const choose = async () => {
    const before = turn.id;
    turn = await nextTurn();
    if (turn.id !== before) channel.replaceChildren();
    await look();
    return turn.id;
  };
  const turnSlides = async () => {
    for (;;) {
      await pause(SLIDE_MS, signal);
      slides.advance();
    }
  };
  await Promise.all([runChannel(channel, choose, signal, () => outdated), poll(signal, look), turnSlides()]);
}
