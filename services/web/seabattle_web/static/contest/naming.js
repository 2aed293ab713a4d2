// Contests, assignments and points in the viewer's words.

/** @import { Contest, Rules } from "./types.js" */

import { preferences } from "../preferences.js";
import { number, say } from "../words.js";
import "./phrases.js";

// The order of the forms in the phrase `points.some`.
const PLURALS = ["one", "other", "few", "many"];

/** @type {(one: {name: string, title?: string | null}) => string} */
export const titleOf = ({ name, title }) => title || name;

/** @type {(all: {name: string, title?: string | null}[]) => string[][]} */
export const optionsOf = (all) => all.map((one) => [one.name, titleOf(one)]);

/** @type {(rules: Rules) => string} */
export const rulesName = (rules) => (typeof rules === "string" ? rules : rules.name);

/** @type {(points: number) => string} */
export function pointsInWords(points) {
  const plural = new Intl.PluralRules(preferences.language).select(points);
  return `${number(points)}\u00a0${say("points.some").split("|")[PLURALS.indexOf(plural)]}`;
}

/**
 * Whether it is only the one assignment that an arena begins with, which has no more to it than a deadline.
 * @type {(contest: {assignments: {name: string, title: string | null, rules: Rules[]}[]}) => boolean}
 */
export const isPlain = ({ assignments: [first, ...others] }) =>
  others.length === 0 && first.name === "main" && !first.title && first.rules.length === 0;

/**
 * Every arena has `main`, whether or not anybody uses it.
 * @type {(contest: Contest) => boolean}
 */
export const isInUse = (contest) =>
  contest.name !== "main" || contest.accounts > 0 || Boolean(contest.title) || !isPlain(contest);
