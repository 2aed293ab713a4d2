// A page of games, tournaments or bots. The address carries the API's own filters.

import { get, orNone, path } from "../api.js";
import { html } from "../dom.js";
import { filtersView } from "../filters.js";
import { botsTable, gamesTable, tournamentsTable } from "../lists.js";
import { currentVisit } from "../visits.js";
import { say } from "../words.js";

const TABLES = { games: gamesTable, tournaments: tournamentsTable, bots: botsTable };

export const moreLink = (kind, filters, next) =>
  next &&
  html(
    "p",
    null,
    html("a", { href: `#/${kind}?${new URLSearchParams({ ...filters, after: next })}` }, `${say("more")} →`),
  );

export async function listPage(main, { kind, query, signal }) {
  const [filters, visit] = [Object.fromEntries([...query].filter(([, value]) => value)), currentVisit()];
  const page = await get(path(kind), { limit: 50, after: visit.from, ...filters }, signal).catch(orNone);
  const rows = page?.[kind] ?? [];
  // Back must find the same rows, however many games have begun since.
  if (rows[0]?.started_at) visit.from ??= `${rows[0].started_at + 1}:0`;
  const seen = kind === "games" ? rows.map((game) => game.rules) : [];
  const form = await filtersView(kind, filters, seen, signal);
  const isFiltered = Object.keys(filters).length > 0;
  const none = html("p", { role: "status" }, say(page ? "filter.nothing" : "filter.unreadable"));
  const title = [say(kind), filters.ladder].filter(Boolean).join(" · ");
  const listing = !rows.length && isFiltered ? none : TABLES[kind](rows);
  main.append(html("div", null, html("h1", null, title), form, listing, moreLink(kind, filters, page?.next)));
}
