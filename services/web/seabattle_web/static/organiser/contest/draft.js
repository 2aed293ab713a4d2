// A contest as it is being edited. A number is kept as she types it, and clocks are in seconds.

/** @import { Assignment, Contest, Rules } from "../../contest/types.js" */

import { nameIn } from "../../kit/fields.js";
import { zoneName } from "../../kit/moments.js";
import { Refusal } from "../../requests.js";
import { say } from "../../words.js";

/** @typedef {{key: number | string, rival: string, games: string, wins: string, points: string}} CheckDraft */

/** @typedef {number | string | null} Time A stored one is sent back as it came, and a typed one as text. */

/**
 * @typedef {object} AssignmentDraft
 * @property {number | string} key A stored one's is its name.
 * @property {boolean} isNew
 * @property {string} name
 * @property {string} title
 * @property {Time} opens
 * @property {Time} deadline
 * @property {Rules[]} rules
 * @property {Rules[]} ownRules Those that it came with, which no preset stands for.
 * @property {string} otherRules
 * @property {string} move
 * @property {string} game
 * @property {boolean | null} built_ins
 * @property {CheckDraft[]} checks
 * @property {boolean} hasLadder
 * @property {Record<string, string>} above
 * @property {string} closingGames
 */

/** @typedef {{name: string, title: string, zone: string, challenges: boolean, assignments: AssignmentDraft[]}} Draft */

let keys = 0;

/** @type {(rival?: string) => CheckDraft} */
export const newCheck = (rival = "random") => ({ key: ++keys, rival, games: "100", wins: "90", points: "10" });

/** @type {(one: Assignment) => AssignmentDraft} */
const assignmentDraft = (one) => ({
  key: one.name,
  isNew: false,
  name: one.name,
  title: one.title ?? "",
  opens: one.opens,
  deadline: one.deadline,
  rules: one.rules,
  ownRules: one.rules.filter((rules) => typeof rules !== "string"),
  otherRules: "",
  move: String(one.move_ms / 1000),
  game: one.game_ms === null ? "" : String(one.game_ms / 1000),
  built_ins: one.built_ins,
  checks: one.checks.map(({ rival, games, wins, points }, place) => ({
    key: `stored ${place}`,
    rival,
    games: String(games),
    wins: String(wins),
    points: String(points),
  })),
  hasLadder: one.ladder !== null,
  above: Object.fromEntries(Object.entries(one.ladder?.above ?? {}).map(([bot, points]) => [bot, String(points)])),
  closingGames: String(one.ladder?.games ?? ""),
});

/** @type {(others: AssignmentDraft[]) => AssignmentDraft} */
export function newAssignment(others) {
  let place = others.length + 1;
  while (others.some(({ name }) => name === `m${place}`)) place++;
  return {
    key: ++keys,
    isNew: true,
    name: `m${place}`,
    title: "",
    opens: null,
    deadline: null,
    rules: ["traditional"],
    ownRules: [],
    otherRules: "",
    move: "5",
    game: "",
    built_ins: false,
    checks: [newCheck()],
    hasLadder: false,
    above: {},
    closingGames: "",
  };
}

/** @type {(contest?: Contest) => Draft} */
export const draftOf = (contest) => ({
  name: contest?.name ?? "",
  title: contest?.title ?? "",
  zone: contest?.zone ?? zoneName(),
  challenges: contest?.challenges ?? true,
  assignments: contest?.assignments.map(assignmentDraft) ?? [newAssignment([])],
});

/**
 * A deadline that she has not touched follows the arena's, so that a save cannot undo a move made meanwhile.
 * @type {(draft: Draft, contest?: Contest) => Draft}
 */
export const withPresentDeadlines = (draft, contest) => ({
  ...draft,
  assignments: draft.assignments.map((one) => {
    const stored = contest?.assignments.find(({ name }) => name === one.key);
    return stored && typeof one.deadline !== "string" ? { ...one, deadline: stored.deadline } : one;
  }),
});

/** @type {(check: CheckDraft) => {rival: string, games: number, wins: number, points: number}} */
export const checkOf = ({ rival, games, wins, points }) => ({
  rival,
  games: Number(games),
  wins: Number(wins),
  points: Number(points),
});

/** @type {(time: Time) => Time} */
const timeOf = (time) => (typeof time === "string" ? time.replace("T", " ") || null : time);

/** @type {(seconds: string) => number | null} */
const msOf = (seconds) => (seconds ? Math.round(Number(seconds) * 1000) : null);

/** @type {(typed: string) => string} */
function checkedName(typed) {
  const name = nameIn(typed);
  if (!name) throw new Refusal(say("form.badName", typed));
  return name;
}

/** @type {(one: AssignmentDraft) => object} */
function assignmentOf(one) {
  const [name, rules] = [checkedName(one.name), [...one.rules, ...(one.otherRules.match(/\S+/g) ?? [])]];
  if (rules.length === 0 && (one.hasLadder || one.checks.length > 0)) throw new Refusal(say("form.noRules", name));
  const above = Object.entries(one.above).flatMap(([bot, points]) => (points ? [[bot, Number(points)]] : []));
  return {
    name,
    title: one.title.trim() || null,
    rules,
    opens: timeOf(one.opens),
    deadline: timeOf(one.deadline),
    move_ms: msOf(one.move),
    game_ms: msOf(one.game),
    built_ins: one.built_ins,
    checks: one.checks.map(checkOf),
    ladder: one.hasLadder ? { above: Object.fromEntries(above), games: Number(one.closingGames) || null } : null,
  };
}

/**
 * As the arena takes it.
 * @type {(draft: Draft) => {name: string, title: string | null, zone: string, challenges: boolean,
 *   assignments: object[]}}
 */
export const formOf = ({ name, title, zone, challenges, assignments }) => ({
  name: checkedName(name),
  title: title.trim() || null,
  zone: zone.trim(),
  challenges,
  assignments: assignments.map(assignmentOf),
});
