// A tournament's report: progress, standings with error bars, and the crosstable or the bracket.

import { html, section, svg, table } from "./dom.js";
import { hashMark } from "./hashes.js";
import { botName } from "./lists.js";
import { number, percent, say, score, signed, term } from "./words.js";

const BAR = 160;

export function progress(report) {
  const done = report.games + report.forfeited;
  const facts = [
    term("status", report.status),
    term("format", report.format),
    report.rules.map((rules) => term("rules", rules)).join(", "),
    say("progress", number(done), number(report.planned)),
    report.playing > 0 && say("playing", number(report.playing)),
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

export function standings(report, most = Infinity) {
  const shown = report.standings.slice(0, most);
  const bar = errorBars(shown.map((row) => row.rating).filter(Boolean));
  const rows = shown.map((row) => [
    row.rank,
    [botName(row.bot, row.title), row.withdrawn && ` (${say("withdrawn")})`, hashMark(row.version)],
    html("b", null, number(row.points)),
    score(row),
    row.rating && signed(row.rating.elo),
    row.rating && [bar(row.rating), html("span", { class: "interval" }, interval(row.rating))],
  ]);
  const headings = [">", say("bot"), `>${say("points")}`, `>${say("record")}`, `>${say("elo")}`, say("interval")];
  const notes = [report.anchor && say("anchor", report.anchor)];
  const { bot, rival, los, sprt } = report.match ?? {};
  if (report.match && report.games) notes.push(say("superiority", bot, rival, percent(los)));
  if (sprt) notes.push(say("sprt", ...[sprt.elo0, sprt.elo1, sprt.llr, sprt.bound].map((value) => number(value))));
  return [table(headings, rows, { class: "standings" }), html("p", { class: "note" }, notes.filter(Boolean).join(" "))];
}

function crosstable(report) {
  const points = new Map();
  for (const cell of report.crosstable) {
    points.set(`${cell.bot} ${cell.rival}`, cell.points).set(`${cell.rival} ${cell.bot}`, cell.rival_points);
  }
  const bots = report.standings.map((row) => row.bot);
  const cell = (bot, rival) =>
    bot === rival ? "✕" : points.has(`${bot} ${rival}`) ? number(points.get(`${bot} ${rival}`)) : "";
  const rows = bots.map((bot, place) => [place + 1, botName(bot), ...bots.map((rival) => cell(bot, rival))]);
  return table([">", say("bot"), ...bots.map((_, place) => `>${place + 1}`)], rows, { class: "crosstable" });
}

function bracket(rounds) {
  const side = (tie, seat) =>
    seat < tie.bots.length
      ? html(
          "div",
          { class: tie.winner === tie.bots[seat] && "winner" },
          botName(tie.bots[seat]),
          tie.bots[1] && html("span", null, number(tie.points[seat])),
        )
      : html("div", { class: "note" }, say("bye"));
  const columns = rounds.map((ties, round) => {
    const boxes = ties.map((tie) => html("div", { class: "tie" }, side(tie, 0), side(tie, 1)));
    return html(
      "div",
      { class: "round" },
      html("h3", null, say("round", round + 1)),
      html("div", { class: "ties" }, boxes),
    );
  });
  return html("div", { class: "bracket scrolls" }, columns);
}

export function meetings(report) {
  if (report.bracket) return section(say("bracket"), bracket(report.bracket));
  return report.crosstable && !report.match && section(say("crosstable"), crosstable(report));
}
