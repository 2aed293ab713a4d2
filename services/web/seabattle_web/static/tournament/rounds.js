// A Swiss's rounds, each with its pairings and byes.

/** @import { Report, Round } from "./types.js" */

import { html, table } from "../dom.js";
import { entrantName, gamesAddress } from "../lists.js";
import { number, say } from "../words.js";

/** @type {(report: Report, round: Round) => HTMLElement} */
function pairingsTable(report, { pairs, byes }) {
  const rows = pairs.map(({ bots: [bot, rival], points }) => {
    const href = gamesAddress({ tournament: report.id, bot, rival });
    return [entrantName(report, bot), html("a", { href }, points.map((one) => number(one)).join(" : ")), entrantName(report, rival)];
  });
  const rested = byes.map((bot) => [entrantName(report, bot), say("bye"), ""]);
  return table([say("bot"), say("points"), say("ladder.rival")], [...rows, ...rested], { class: "pairings" });
}

/** @type {(report: Report, rounds: Round[]) => HTMLElement[]} */
export const swissRounds = (report, rounds) =>
  rounds.map((round, place) =>
    html(
      "details",
      { open: place === rounds.length - 1 },
      html("summary", null, say("round", round.round)),
      pairingsTable(report, round),
    ),
  );
