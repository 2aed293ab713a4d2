// A knockout's ties, round by round. A tie's score leads to its games.

/** @import { Report, Tie } from "./types.js" */

import { html } from "../dom.js";
import { entrantName, gamesAddress } from "../lists.js";
import { number, say } from "../words.js";

/** @type {(report: Report, tie: Tie) => HTMLElement} */
function tieBox(report, { bots, points, winner }) {
  const [bot, rival] = bots;
  const isHonoured = (/** @type {string} */ one) => one === winner && !report.annulled && !report.struck.includes(one);
  const sides = bots.map((one, seat) =>
    html(
      "div",
      { class: isHonoured(one) && "winner" },
      entrantName(report, one),
      rival && html("span", null, number(points[seat])),
    ),
  );
  if (!rival) return html("div", { class: "tie" }, sides, html("div", { class: "note" }, say("bye")));
  const byWithdrawal = report.standings.some((row) => row.withdrawn && row.bot !== winner && bots.includes(row.bot));
  const met = report.pairings?.filter(({ pairs }) =>
    pairs.some((pair) => pair.bots[0] === bot && pair.bots[1] === rival),
  );
  const [arePaired, wasLevel] = [!met || met.length > 0, met?.some(({ tiebreak }) => tiebreak)];
  const games = arePaired && html("a", { href: gamesAddress({ tournament: report.id, bot, rival }) }, say("games"));
  const bySeed = winner && points[0] === points[1] && wasLevel;
  const why = byWithdrawal && winner ? "tie.withdrawal" : wasLevel && (bySeed ? "tie.bySeed" : "tie.withTiebreak");
  const how = why && html("span", null, say(why));
  return html("div", { class: "tie" }, sides, html("div", { class: "note" }, games, how));
}

/**
 * `rounds` may be a part of the bracket, which then begins with the round `first`.
 * @type {(report: Report, rounds: Tie[][], first?: number) => HTMLElement}
 */
export function bracket(report, rounds, first = 1) {
  const columns = rounds.map((ties, place) => {
    const name = first + place === report.rounds ? say("final") : say("round", first + place);
    const boxes = ties.map((tie) => tieBox(report, tie));
    return html("div", { class: "round" }, html("h3", null, name), html("div", { class: "ties" }, boxes));
  });
  return html("div", { class: "scrolls" }, html("div", { class: "bracket" }, columns));
}
