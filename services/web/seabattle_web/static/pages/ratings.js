// Which bot is best under a ruleset, over all history.

import { get, path } from "../api.js";
import { html, link, table } from "../dom.js";
import { botName, struckNote } from "../lists.js";
import { errorBars, interval } from "../standings.js";
import { number, say, signed, term } from "../words.js";

/** @typedef {{bot: string, anchor: string, games: number, elo: number, low: number | null, high: number | null}} Rated */
/** @typedef {{rules: string, ratings: Rated[], struck: string[]}} RatingList */

/** @type {(list: RatingList) => number} */
const gamesOf = ({ ratings }) => ratings.reduce((sum, { games }) => sum + games, 0);

/** @type {(rated: Rated[], isApart: boolean) => HTMLElement[]} */
function groupTable(rated, isApart) {
  const bar = errorBars(rated);
  const rows = rated.map((row) => [
    rated.findIndex(({ elo }) => elo === row.elo) + 1,
    botName(row.bot),
    html("b", null, signed(row.elo)),
    [bar(row), html("span", { class: "interval" }, interval(row))],
    number(row.games),
  ]);
  const headings = [`>${say("rank")}`, say("bot"), `>${say("elo")}`, say("interval"), `>${say("games")}`];
  const notes = [isApart && say("ratings.apart"), say("anchor", rated[0].anchor)];
  return [html("p", { class: "note" }, notes.filter(Boolean).join(" ")), table(headings, rows, { class: "standings" })];
}

/** @type {(main: HTMLElement, visit: {query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function ratingsPage(main, { query, signal }) {
  /** @type {(rules: string | null) => Promise<RatingList[]>} */
  const listsOf = async (rules) => (await get(path("ratings"), { rules }, signal)).ladders;
  const [lists, wanted] = [
    (await listsOf(null)).sort((one, other) => gamesOf(other) - gamesOf(one)),
    query.get("rules"),
  ];
  // The arena knows each ruleset by any spelling.
  const chosen = wanted ? (lists.find(({ rules }) => rules === wanted) ?? (await listsOf(wanted))[0]) : lists[0];
  const tabs = lists.map(({ rules }) => {
    const href = `#/ratings?${new URLSearchParams({ rules })}`;
    return html("a", { href, "aria-current": rules === chosen?.rules && "page" }, term("rules", rules));
  });
  const anchors = [...new Set(chosen?.ratings.map(({ anchor }) => anchor))];
  const groups = anchors.map((anchor, place) =>
    groupTable(
      chosen.ratings.filter((row) => row.anchor === anchor),
      place > 0,
    ),
  );
  main.append(
    html(
      "div",
      null,
      html("h1", null, say("ratings")),
      html("p", null, say("ratings.about"), " ", link(["ladders"], `${say("ladders")} →`)),
      html("nav", { class: "tabs", "aria-label": say("rules") }, tabs),
      groups.length ? groups : html("p", { class: "note" }, wanted ? say("ratings.none", wanted) : say("nothing")),
      struckNote(chosen?.struck ?? [], say("struck.uncounted")),
    ),
  );
}
