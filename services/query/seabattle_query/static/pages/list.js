// A page of games, tournaments or bots. The address carries the API's own filters.

import { get, path } from "../api.js";
import { html } from "../dom.js";
import { botsTable, gamesTable, tournamentsTable } from "../lists.js";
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
  const filters = Object.fromEntries(query);
  const page = await get(path(kind), { limit: 50, ...filters }, signal);
  const chosen = Object.entries(filters).filter(([name]) => !["after", "limit"].includes(name));
  const title = [say(kind), ...chosen.map(([, value]) => value)].join(" · ");
  main.append(html("div", null, html("h1", null, title), TABLES[kind](page[kind]), moreLink(kind, filters, page.next)));
}
