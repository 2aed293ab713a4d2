// Where an account stands on a ladder, in words.

/** @import { View } from "../kit/preact.js" */
/** @import { Report, Version } from "./types.js" */

import { get, path } from "../api.js";
import { usePoll } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { interval } from "../standings.js";
import { number, say } from "../words.js";
import { laddersOf } from "./list.js";
import { careerAddress, eloOf, isOpen, versionName } from "./naming.js";

/**
 * Why an account has no row, if there is a reason.
 * @type {(account: string, report: Report) => string | false}
 */
function absenceOf(account, { struck, opted_out: optedOut, taken_off: takenOff }) {
  if (struck.includes(account)) return say("ladder.isStruck");
  return optedOut.includes(account) && say(takenOff.includes(account) ? "ladder.isTakenOff" : "ladder.hasLeft");
}

/** @type {(version: Version, rank: number | null, report: Report) => string} */
export function placeOf(version, rank, report) {
  const absence = version.account && absenceOf(version.account, report);
  return absence || [ratingOf(version, rank, report), pauseOf(report)].filter(Boolean).join(" ");
}

/** @type {(report: Report) => string | false} */
const pauseOf = ({ status, closing_round: round }) =>
  (status === "paused" || (status === "closing" && Boolean(round?.paused))) && say("ladder.isPaused");

/** @type {(version: Version, rank: number | null, report: Report) => string} */
function ratingOf(version, rank, report) {
  if (version.elo === null) return say("ladder.noGames", versionName(version));
  const rating = [eloOf(version), interval(version) && `(${interval(version)})`].filter(Boolean).join(" ");
  if (rank === null) return say(isOpen(report) ? "ladder.noPlaceYet" : "ladder.noPlace", rating, number(version.games));
  const place = say("ladder.place", rank, report.bots, rating, number(version.games));
  return report.provisional ? `${place} ${say("ladder.isProvisional")}` : place;
}

/** @type {(report: Report, account: string) => View} */
function placeLine(report, account) {
  const own = report.standings.find((row) => row.account === account);
  const place = own ? placeOf(own, own.rank, report) : absenceOf(account, report) || pauseOf(report);
  if (!place) return null;
  const href = own ? careerAddress(report.name, own.bot) : `#/ladders/${report.name}`;
  return htm`<p key=${report.name}>
    <a href=${href}>${say("ladder.named", report.title || report.name)}</a>: ${place}
    ${own?.kind === "hand-in" && own.elo !== null && ` ${say("ladder.byVersion", own.number)}`}
  </p>`;
}

/** @type {(contest: string, signal: AbortSignal) => Promise<Report[]>} */
async function newestReports(contest, signal) {
  const all = await laddersOf(contest, signal);
  const shown = all.filter((ladder, place) => place === 0 || isOpen(ladder));
  return Promise.all(shown.map(({ name }) => get(path("ladders", name), null, signal)));
}

/**
 * Her places on her contest's newest ladders, for an author's own screen.
 * @type {(props: {account: string, contest: string}) => View}
 */
export function Places({ account, contest }) {
  const [reports] = usePoll((signal) => newestReports(contest, signal), [contest]);
  return htm`<div id="places">${reports?.map((report) => placeLine(report, account))}</div>`;
}
