// A page of games, tournaments or bots. The address carries the API's own filters.

import { get, path } from "../api.js";
import { html, refill } from "../dom.js";
import { SAME_FILTERS, filtersView } from "../filters.js";
import { botsTable, gamesTable, tournamentsTable } from "../lists.js";
import { Refusal } from "../requests.js";
import { currentVisit } from "../visits.js";
import { say } from "../words.js";

const TABLES = { games: gamesTable, tournaments: tournamentsTable, bots: botsTable };
const NAMED = /^(bot|rival|loser|tournament):/;

export const moreLink = (kind, filters, next) =>
  next &&
  html(
    "p",
    null,
    html("a", { href: `#/${kind}?${new URLSearchParams({ ...filters, after: next })}` }, `${say("more")} →`),
  );

// A filter that the arena cannot read is shown under the form, so that she can put it right.
const orMisread = (error) => (error instanceof Refusal && error.status === 422 ? error : Promise.reject(error));

function listingOf(kind, filters, page) {
  const note = (words) => html("p", { role: "status" }, words);
  if (page instanceof Refusal)
    return note(kind === "games" && NAMED.test(page.detail) ? say("filter.unreadable") : page.message);
  if (!page[kind].length && Object.keys(filters).length) return note(say(`filter.nothing.${kind}`));
  return [TABLES[kind](page[kind]), moreLink(kind, filters, page.next)];
}

export async function listPage(main, { kind, query, signal }) {
  const [filters, visit] = [Object.fromEntries([...query].filter(([, value]) => value)), currentVisit()];
  const listing = html("div");
  const look = async (after) => {
    const page = await get(path(kind), { limit: 50, after, ...filters }, signal).catch(orMisread);
    const rows = page[kind] ?? [];
    // Back must find the same rows, however many games have begun since.
    visit.from = after ?? (rows[0]?.started_at ? `${rows[0].started_at + 1}:0` : undefined);
    refill(listing, listingOf(kind, filters, page));
    return rows;
  };
  const rows = await look(visit.from);
  const seen = kind === "games" ? rows.map((game) => game.rules) : [];
  const title = [say(kind), filters.ladder].filter(Boolean).join(" · ");
  const form = await filtersView(kind, filters, seen, signal);
  main.append(html("div", null, html("h1", null, title), form, listing));
  await new Promise((_, reject) => form.addEventListener(SAME_FILTERS, () => look().catch(reject)));
}
