import { get, orNone, path } from "../api.js";
import { html, section, svg, table } from "../dom.js";
import { CELL, sheet } from "../game/pen.js";
import { gamesAddress, gamesTable } from "../lists.js";
import { wayToPlay } from "../play/offers/asking.js";
import { interval } from "../standings.js";
import { cellName, number, percent, say, signed, term } from "../words.js";
import { moreLink } from "./list.js";

// The ink is in proportion to the count, from nothing, so that an even spread looks even.
function heatMap(name, counts, moves) {
  const [least, most] = [Math.min(...counts.flat()), Math.max(...counts.flat())];
  const blots = counts.map((row, y) =>
    row.map((count, x) =>
      svg(
        "rect",
        {
          class: "blot",
          x: x * CELL,
          y: y * CELL,
          width: CELL,
          height: CELL,
          "fill-opacity": (0.9 * count) / (most || 1),
        },
        svg("title", null, `${cellName([x, y])}: ${number(count)}`),
      ),
    ),
  );
  const map = sheet(counts[0].length, counts.length, blots);
  map.setAttribute("aria-label", say(name));
  const caption = html(
    "figcaption",
    null,
    say(name),
    html(
      "p",
      { class: "note" },
      say(`heat.${name}`, number(least), number(most)),
      moves && ` ${say(`heat.${name}.moving`)}`,
    ),
  );
  return html("figure", { class: name }, map, caption);
}

// `among` narrows the games that were counted to those of one figure.
const lossesLink = (loser, among, words) =>
  html("a", { href: gamesAddress({ loser, ...among, counted: true }), title: say("losses") }, words);

const scoreOf = (bot, { wins, losses, draws, rules }) => [
  `${wins}–`,
  losses > 0 ? lossesLink(bot, rules && { rules }, `${losses}`) : "0",
  `–${draws}`,
];

function recordsTable(bot, records) {
  const rows = records.map((record) => [
    html("a", { href: `#/ratings?${new URLSearchParams({ rules: record.rules })}` }, term("rules", record.rules)),
    scoreOf(bot, record),
    record.rating && signed(record.rating.elo),
    record.rating && html("span", { title: say("anchor", record.anchor) }, interval(record.rating)),
    record.accuracy !== null && percent(record.accuracy),
    record.thinking_ms !== null && number(record.thinking_ms, { maximumFractionDigits: 1 }),
    Object.entries(record.losses_by_reason).map(([reason, games], place) => [
      place > 0 && ", ",
      lossesLink(bot, { rules: record.rules, reason }, `${term("reason", reason)}: ${number(games)}`),
    ]),
  ]);
  const figures = ["record", "elo", "interval", "accuracy", "thinking"].map((key) => `>${say(key)}`);
  const anchors = [...new Set(records.map((record) => record.anchor).filter(Boolean))];
  const note = anchors.length > 0 && html("p", { class: "note" }, say("anchor", anchors.join(", ")));
  return [table([say("rules"), ...figures, say("losses")], rows, { class: "records" }), note];
}

export async function botPage(main, { id, signal }) {
  // A name is linked from its first game on, and has a record only once a rated one is over.
  const [page, play] = await Promise.all([get(path("games"), { bot: id, limit: 10 }, signal), wayToPlay(id, signal)]);
  const career = (await get(path("bots", id), null, signal).catch(orNone)) ?? { name: id, records: [] };
  const maps = (record) => ["hides", "fires"].map((name) => heatMap(name, record[name], record.movable));
  const habits = career.records.map((record) =>
    section(term("rules", record.rules), html("div", { class: "maps" }, maps(record))),
  );
  main.append(
    html(
      "div",
      null,
      html(
        "h1",
        null,
        career.name,
        html("small", null, ` ${career.title ?? ""} `, career.records.length > 0 && scoreOf(id, career)),
      ),
      career.struck && html("p", { class: "ruled-out wraps" }, say("struck.one", career.name)),
      play,
      career.records.length ? recordsTable(id, career.records) : html("p", null, say("noRecord")),
      html("div", { class: "columns" }, habits),
      section(say("recentGames"), gamesTable(page.games), moreLink("games", { bot: id }, page.next)),
    ),
  );
}
