// A ladder's table, with an error bar for each bot's present version.

/** @import { Report, Standing } from "./types.js" */

import { html, table } from "../dom.js";
import { struckNote } from "../lists.js";
import { errorBars, interval } from "../standings.js";
import { number, say } from "../words.js";
import { careerLink, eloOf, versionName } from "./naming.js";

// A wider interval, such as that of a bot which never wins, would squeeze all the others' bars.
const WIDEST_ON_THE_SCALE = 300;

/** @type {(row: Standing) => boolean} */
const isNarrow = ({ low, high }) => low !== null && high !== null && high - low <= WIDEST_ON_THE_SCALE;

/** @type {(row: Standing, report: Report) => string} */
const notesOn = (row, report) =>
  [versionName(row), row.title, row.provisional && !report.provisional && say("ladder.provisional")]
    .filter(Boolean)
    .join(" · ");

/** @type {(report: Report, own: string | null) => (Element | false)[]} */
export function ladderStandings(report, own) {
  const rated = report.standings.filter((row) => row.elo !== null);
  const narrow = rated.filter(isNarrow);
  const bar = errorBars(2 * narrow.length > rated.length ? narrow : rated);
  const rows = report.standings.map((row) => [
    row.rank,
    html(
      "div",
      { class: own !== null && row.account === own ? "who own" : "who" },
      careerLink(report.name, row.bot),
      html("span", { class: "note" }, notesOn(row, report)),
    ),
    html("b", null, eloOf(row)),
    row.elo !== null && [bar(row), html("span", { class: "interval" }, interval(row))],
    [number(row.games), html("span", { class: "unsettled", title: say("ladder.unsettled") }, !row.settled && "…")],
  ]);
  const headings = [`>${say("rank")}`, say("bot"), `>${say("elo")}`, say("interval"), `>${say("games")}`];
  const settling = report.provisional && say("ladder.settling", report.width, number(report.max_games));
  const notes = [say("anchor", report.anchor), settling].filter(Boolean).join(" ");
  // The organiser finds a bot by these links, to put it back.
  const marked = (/** @type {string} */ bot) => report.taken_off.includes(bot) && ` (${say("ladder.byOrganiser")})`;
  const linkTo = (/** @type {string} */ bot) => careerLink(report.name, bot);
  const optedOut = report.opted_out.filter((bot) => !report.struck.includes(bot));
  const absent = optedOut.flatMap((bot) => [", ", linkTo(bot), marked(bot)]).slice(1);
  const apart = report.rated_apart.map((one) => `${one.account} #${one.number} (${eloOf(one)})`).join(", ");
  return [
    table(headings, rows, { class: "standings" }),
    struckNote(report.struck, say("struck.uncounted"), linkTo),
    apart !== "" && html("p", { class: "note rated-apart" }, say("ladder.ratedApart", apart)),
    html("p", { class: "note" }, notes, absent.length > 0 && [` ${say("ladder.optedOut")} `, absent, "."]),
  ];
}
