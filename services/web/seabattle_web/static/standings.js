// A tournament's report: its progress, and its standings with error bars.

import { html, svg, table } from "./dom.js";
import { hashMark } from "./hashes.js";
import { entrantName, gamesDone } from "./lists.js";
import { hasPlaces, struckIn, unplayedPoints } from "./tournament/results.js";
import { formatName, listedAs, number, percent, say, score, signed, term } from "./words.js";

const BAR = 160;

export function progress(report, stopped = report.stopped) {
  const done = gamesDone(report);
  const facts = [
    term("status", stopped ? "stopped" : report.status),
    report.annulled && say("annulled"),
    formatName(report.format, report.bots),
    report.rules.map((rules) => term("rules", rules)).join(", "),
    say("progress", number(done), number(report.planned)),
    report.playing > 0 && say(stopped ? "unfinished" : "playing", number(report.playing)),
    report.forfeited > 0 && say("forfeited", number(report.forfeited)),
  ];
  const bar = html("progress", { max: report.planned, value: done, "aria-label": say("games") });
  return html("div", { class: "progress" }, html("p", null, facts.filter(Boolean).join(" · ")), bar);
}

export function interval({ low, high }) {
  if (low !== null && low === high) return "";
  return `${low === null ? "-∞" : signed(low)} … ${high === null ? "+∞" : signed(high)}`;
}

// All bars share one scale. An end that the games do not bound runs off it, as an arrow.
export function errorBars(ratings) {
  const ends = ratings.flatMap((rating) => [rating.elo, rating.low ?? 0, rating.high ?? 0]);
  const [least, most] = [Math.min(-50, ...ends), Math.max(50, ...ends)];
  const at = (elo) => Math.min(BAR - 2, Math.max(2, 14 + ((BAR - 28) * (elo - least)) / (most - least)));
  return (rating) => {
    const low = rating.low === null ? "M7 5 2 10l5 5M2 10" : `M${at(rating.low)} 5v10m0-5`;
    const high = rating.high === null ? `H${BAR - 2}m-5-5 5 5-5 5` : `H${at(rating.high)}m0-5v10`;
    return svg(
      "svg",
      { class: "error-bar", viewBox: `0 0 ${BAR} 20`, role: "img", "aria-label": interval(rating) || "0" },
      svg("title", null, interval(rating)),
      svg("path", { class: "zero", d: `M${at(0)} 0v20` }),
      svg("path", { d: low + high }),
      svg("circle", { cx: at(rating.elo), cy: 10, r: 3 }),
    );
  };
}

// The columns that part bots with equal points, in the order in which they count.
const TIE_BREAKS = { swiss: ["buchholz", "sonneborn_berger"], "round-robin": ["sonneborn_berger"] };

export function standingsTable(report, tieBreaks = []) {
  if (!report.standings.length) return html("p", { class: "note" }, say("struck.all"));
  const bar = errorBars(report.standings.map((row) => row.rating).filter(Boolean));
  const rows = report.standings.map((row) => [
    ...(hasPlaces(report) ? [row.rank] : []),
    [entrantName(report, row.bot, row.title), row.withdrawn && ` (${say("withdrawn")})`, hashMark(row.version)],
    html("b", null, number(row.points)),
    [score(row), unplayedPoints(row)],
    row.rating && signed(row.rating.elo),
    row.rating && [bar(row.rating), html("span", { class: "interval" }, interval(row.rating))],
    ...tieBreaks.map((name) => number(row[name])),
  ]);
  const figures = (...names) => names.map((name) => `>${say(name)}`);
  const rank = hasPlaces(report) ? figures("rank") : [];
  const headings = [...rank, say("bot"), ...figures("points", "record", "elo"), say("interval")];
  return table([...headings, ...figures(...tieBreaks)], rows, { class: "standings" });
}

export function standings(report) {
  if (!report.standings.length) return [standingsTable(report), struckIn(report)];
  const isOrdered = report.bots > 2 && hasPlaces(report);
  const order = report.bracket && report.edition > 2 ? "reached" : report.format;
  const tieBreaks = (isOrdered && TIE_BREAKS[report.format]) || [];
  const unwon = report.games - report.standings.reduce((sum, row) => sum + row.wins + row.losses + row.draws, 0) / 2;
  const { bot, rival, los, sprt } = report.match ?? {};
  const notes = [
    ["running", "paused"].includes(report.status) && hasPlaces(report) && say("places.notFinal"),
    say("points.how"),
    report.forfeited > 0 && say("points.howForfeits"),
    report.standings.some((row) => row.byes) && say("points.howByes"),
    unwon > 0 && !report.struck.length && say("points.unwon", number(unwon)),
    isOrdered && say(`order.${order}`),
    report.anchor && say("anchor", listedAs(report, report.anchor)),
    report.match && report.games > 0 && !report.annulled &&
      say("superiority", listedAs(report, bot), listedAs(report, rival), percent(los)),
    sprt && say("sprt", ...[sprt.elo0, sprt.elo1, sprt.llr, sprt.bound].map((value) => number(value))),
  ];
  const note = html("p", { class: "note" }, notes.filter(Boolean).join(" "));
  return [standingsTable(report, tieBreaks), struckIn(report), note];
}
