// The contest that the organiser has chosen. The address keeps it, so each tab and bookmark has its own.

/** @import { Contests } from "../contest/types.js" */

import { rewriteAddress } from "../address.js";
import { NotFound } from "../api.js";
import { isInUse } from "../contest/naming.js";
import { withQuery } from "../requests.js";

// For when she comes back by a link that names none, such as the menu's.
let lastChosen = "";

/** @type {(key: string) => string | null} */
export const inAddress = (key) => new URLSearchParams(location.hash.split("?")[1]).get(key);

/** @type {(section: string, query?: Record<string, unknown>) => string} */
export const sectionAddress = (section, query) =>
  withQuery(`#/organiser/${section}`, { contest: inAddress("contest"), ...query });

/**
 * Writes a contest into the address, and gives its name back.
 * @type {(name: string) => string}
 */
export function chooseContest(name) {
  const [route, search] = location.hash.split("?");
  const query = new URLSearchParams(search);
  query.set("contest", name);
  rewriteAddress(`${route}?${query}`);
  return (lastChosen = name);
}

/**
 * Checks the contest that the address names. If it names none, the likeliest is written into it, since the one
 * that the arena takes for granted changes as accounts are added.
 * @type {(all: Contests) => void}
 */
export function settleContest({ contests, usual }) {
  const named = (/** @type {string | null} */ name) => contests.find((one) => one.name === name);
  const used = contests.filter(isInUse);
  const likeliest = named(lastChosen) ?? used.find(({ name }) => name === usual) ?? used[0] ?? named(usual);
  const contest = inAddress("contest") ? named(inAddress("contest")) : likeliest;
  if (!contest) throw new NotFound();
  chooseContest(contest.name);
}
