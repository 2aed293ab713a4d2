// How a tournament stands, in words.

/** @import { Report, Standing } from "./types.js" */

import { get, path } from "../api.js";
import { html } from "../dom.js";
import { struckNote } from "../lists.js";
import { listedAs, number, say } from "../words.js";

const MOST_STOPPED = 1000;
const MOST_WINNERS = 3;

/** @type {(report: {status: string, playing: number}) => boolean} */
export const isOver = (report) => ["finished", "cancelled"].includes(report.status) && !report.playing;

/**
 * Its report cannot say so, since that follows from its events alone.
 * @type {(report: Report, signal: AbortSignal) => Promise<boolean>}
 */
export async function isStopped(report, signal) {
  if (isOver(report)) return false;
  const { tournaments } = await get(path("tournaments"), { stopped: true, limit: MOST_STOPPED }, signal);
  return tournaments.some((/** @type {{id: string}} */ one) => one.id === report.id);
}

/** @type {(report: Report) => boolean} */
export const hasPlaces = ({ status, annulled }) => status !== "cancelled" && !annulled;

/**
 * A ruling is no event of the tournament, so its stream does not tell of one.
 * @type {(report: Report, signal: AbortSignal) => Promise<boolean>}
 */
export async function isRuledOnSince(report, signal) {
  const { annulled, struck } = await get(path("tournaments", report.id, "rulings"), null, signal);
  return annulled !== report.annulled || `${struck}` !== `${report.struck}`;
}

/** @type {(report: Report) => Element | false} */
export function struckIn(report) {
  const how = ["swiss", "knockout"].includes(report.format) ? report.format : "uncounted";
  const names = report.struck.map((bot) => listedAs(report, bot));
  return struckNote(names, say(`struck.${how}`));
}

/** @type {(report: Report) => HTMLElement | null} */
export function winnerLine(report) {
  const { status, standings, annulled } = report;
  if (!hasPlaces(report)) return html("p", { class: "champion" }, say(annulled ? "places.annulled" : "places.none"));
  const first = standings.filter(({ rank }) => rank === 1).map(({ bot }) => listedAs(report, bot));
  if (status !== "finished" || first.length === 0) return null;
  if (first.length > MOST_WINNERS) return html("p", { class: "champion" }, say("winners.many", number(first.length)));
  return html("p", { class: "champion" }, say(first.length > 1 ? "winners" : "winner", first.join(", ")));
}

/**
 * What a row's points have besides its games.
 * @type {(row: Standing) => HTMLElement[]}
 */
export function unplayedPoints({ points, wins, draws, forfeit_wins, forfeit_losses, byes }) {
  return [
    forfeit_wins > 0 && say("points.forfeits", number(forfeit_wins)),
    byes > 0 && say("points.byes", number(points - wins - draws / 2 - forfeit_wins)),
    forfeit_losses > 0 && say("points.missed", number(forfeit_losses)),
  ].flatMap((words) => (words ? [html("span", { class: "subline" }, words)] : []));
}
