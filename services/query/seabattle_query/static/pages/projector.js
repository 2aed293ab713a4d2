// Large standings beside one game after another. Without an id it keeps to whichever tournament is running.

import { get, path, poll } from "../api.js";
import { html, link, refill } from "../dom.js";
import { runChannel } from "../game/channel.js";
import { paceChoice } from "../game/controls.js";
import { progress, standings } from "../standings.js";
import { say } from "../words.js";

const ROWS = 12;

export async function projectorPage(main, { id, signal }) {
  const [board, channel] = [html("div", { class: "scoreboard" }), html("div", { class: "channel" })];
  const corner = html(
    "p",
    { class: "actions corner" },
    paceChoice(),
    link(id ? ["tournaments", id] : [], say("leave")),
  );
  main.append(html("div", { class: "projector" }, board, channel), corner);
  let tournament = id;

  const newest = async (status) => (await get(path("tournaments"), { status, limit: 1 }, signal)).tournaments[0]?.id;
  const look = async () => {
    tournament = id ?? (await newest("running")) ?? (await newest());
    if (!tournament) return;
    // Asked for, not streamed: the page's one stream is the game's.
    const report = await get(path("tournaments", tournament), null, signal);
    refill(board, html("h1", null, report.title || report.id), progress(report), standings(report, ROWS));
  };
  await look();
  await Promise.all([poll(signal, look), runChannel(channel, () => tournament, signal)]);
}
