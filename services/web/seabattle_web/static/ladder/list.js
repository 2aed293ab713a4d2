// An arena's ladders, and their table.

/** @import { Summary } from "./types.js" */

import { get, path } from "../api.js";
import { html, link, table } from "../dom.js";
import { moment, number, say } from "../words.js";
import { rulesOf } from "./naming.js";

/**
 * Those of one contest, or of all. Newest first.
 * @type {(contest: string | null, signal: AbortSignal) => Promise<Summary[]>}
 */
export async function laddersOf(contest, signal) {
  /** @type {Summary[]} */
  const all = (await get(path("ladders"), null, signal)).ladders;
  return all.filter((one) => !contest || one.contest === contest);
}

/** @type {(ladders: Summary[]) => HTMLElement} */
export function laddersTable(ladders) {
  if (!ladders.length) return html("p", { class: "note" }, say("ladder.none"));
  const rows = ladders.map((ladder) => [
    html("span", { class: "wraps" }, link(["ladders", ladder.name], ladder.title || ladder.name)),
    say(`ladder.${ladder.status}`).split(":")[0],
    number(ladder.bots),
    number(ladder.games),
    rulesOf(ladder),
    moment(ladder.created_at),
  ]);
  const counts = [`>${say("bots")}`, `>${say("games")}`];
  return table([say("ladder"), say("status"), ...counts, say("rules"), say("started")], rows);
}
