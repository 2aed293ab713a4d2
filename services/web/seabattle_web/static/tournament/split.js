// How much of a match's lead is firing, and how much hiding.

/** @import { Report } from "./types.js" */

import { get, path } from "../api.js";
import { html, section, table } from "../dom.js";
import { listedAs, number, say } from "../words.js";

/** @typedef {{mean: number, low: number, high: number}} Shots */
/** @typedef {{bot: string, rival: string, games: number, lead: Shots, firing: Shots, hiding: Shots}} Split */

/** @type {(value: number) => string} */
const tenths = (value) =>
  number(value, { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay: "exceptZero" });

/** @type {(split: Split, part: "firing" | "hiding" | "lead") => (string | Element)[]} */
function row(split, part) {
  const { mean, low, high } = split[part];
  const ahead = low >= 0.05 ? split.bot : high <= -0.05 ? split.rival : say("split.unclear");
  const range = html("div", null, html("small", null, `${tenths(low)} … ${tenths(high)}`));
  return [say(`split.${part}`), html("div", null, html("b", null, tenths(mean)), range), ahead];
}

/**
 * For a match that is over. Some have no split, and then this is null.
 * @type {(report: Report, signal: AbortSignal) => Promise<Element | null>}
 */
export async function splitSection(report, signal) {
  if (report.bots !== 2 || report.annulled || report.struck.length > 0) return null;
  /** @type {{split: Split | null}} */
  const { split: found } = await get(path("tournaments", report.id, "split"), null, signal);
  if (!found) return null;
  const split = { ...found, bot: listedAs(report, found.bot), rival: listedAs(report, found.rival) };
  const headings = [say("split.from"), `>${say("split.shots")}`, say("split.ahead")];
  const rows = [row(split, "firing"), row(split, "hiding"), row(split, "lead")];
  const note = html("p", { class: "note" }, say("split.how", split.bot, split.rival, number(split.games)));
  return section(say("split"), table(headings, rows, { class: "split" }), note);
}
