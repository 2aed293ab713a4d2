// Who plays a tournament's final, and what must be said once its games have been shown.

/** @import { Report } from "../tournament/types.js" */

import { html } from "../dom.js";
import { hasPlaces, winnerLine } from "../tournament/results.js";
import { listedAs, number, say } from "../words.js";

/** @type {(report: Report) => boolean} */
export const hasFinal = (report) => Boolean(report.bracket) || report.bots === 2;

/**
 * Without a final they are the best two, in the order of their names, which gives nothing away. Of three that
 * share first place, no two are the best.
 * @type {(report: Report) => string[] | undefined}
 */
export function finalistsOf(report) {
  if (report.bracket) return report.bracket[report.rounds - 1]?.[0].bots;
  const best = report.standings.slice(0, 2).map(({ bot }) => bot);
  const areKnown = report.bots === 2 || (report.status === "finished" && hasPlaces(report) && report.standings[2]?.rank !== 1);
  return areKnown && best.length === 2 ? best.sort() : undefined;
}

/** @type {(report: Report, pair: string[]) => number[] | undefined} */
function pointsOf(report, pair) {
  const tie = report.bracket?.[report.rounds - 1]?.[0];
  if (tie) return pair.map((bot) => tie.points[tie.bots.indexOf(bot)]);
  const met = report.crosstable?.find(({ bot, rival }) => pair.includes(bot) && pair.includes(rival));
  return met && pair.map((bot) => (bot === met.bot ? met.points : met.rival_points));
}

/**
 * The winner, and why, where the `score` of the `games` that the room has seen does not say so by itself.
 * @type {(report: Report, pair: string[], score: number[], games: number) => HTMLElement}
 */
export function conclusion(report, pair, score, games) {
  const points = pointsOf(report, pair) ?? score;
  const withdrawn = report.standings.filter((row) => row.withdrawn && pair.includes(row.bot));
  const struck = report.struck.filter((bot) => pair.length === 0 || pair.includes(bot));
  const isDecided = report.status === "finished" && hasPlaces(report) && !withdrawn.length && !struck.length;
  const reasons = [
    !games && pair.length > 0 && say("final.noGames"),
    `${points}` !== `${score}` && say("final.withForfeits", points.map((one) => number(one)).join(" : ")),
    ...withdrawn.map(({ bot }) => say("final.withdrawn", listedAs(report, bot))),
    ...struck.map((bot) => say("struck.one", listedAs(report, bot))),
    isDecided && report.bracket && points[0] === points[1] && say("final.bySeed"),
    isDecided && !hasFinal(report) && say("final.byTable"),
  ];
  const winner = winnerLine(report) ?? html("p", { class: "champion" }, say("struck.all"));
  return html("div", { class: "conclusion" }, winner, html("p", null, reasons.filter(Boolean).join(" ")));
}
