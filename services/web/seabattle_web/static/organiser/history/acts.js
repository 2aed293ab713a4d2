// An act of a contest's history, in the viewer's words.

/** @import { Act } from "../types.js" */

import { pointsInWords, rulesName } from "../../contest/naming.js";
import { checkInWords, marksInWords, playInWords } from "../../contest/terms.js";
import { dotted, someOf } from "../../kit/lists.js";
import { fullMoment } from "../../kit/moments.js";
import { number, say, term } from "../../words.js";
import "./phrases.js";

const HASH_DIGITS = 12;

/** @type {(at?: number | null) => string} */
const when = (at) => (at ? fullMoment(at) : say("act.none"));

/**
 * An event has its points as text.
 * @type {(points: Record<string, string | number>) => string}
 */
export const pointsOfEach = (points) =>
  someOf(Object.entries(points).map(([name, had]) => `${name} — ${number(Number(had))}`));

/** @type {(plan: any) => string} */
function planInWords({ rules = [], move_ms = 5000, checks = [], ladder, ...plan }) {
  const above = Object.fromEntries(Object.entries(ladder?.above ?? {}).map(([bot, had]) => [bot, Number(had)]));
  return dotted(
    plan.title,
    `${say("deadline")}: ${when(plan.deadline)}`,
    rules.length > 0 && playInWords({ ...plan, move_ms, rules: rules.map(rulesName) }),
    ...checks.map((/** @type {any} */ one) => `${checkInWords(one)}: ${pointsInWords(Number(one.points))}`),
    Object.keys(above).length > 0 && `${say("terms.marks")}: ${marksInWords(above)}`,
  );
}

/** @type {(name: string, counted: {number: number, status?: string} | null) => string} */
const frozenInWords = (name, counted) =>
  counted ? say(`act.version.${counted.status ?? "accepted"}`, name, counted.number) : say("act.nothing", name);

/**
 * By an event's type: what was done, and any more that there is to say of it. An event leaves out what is usual.
 * @type {Record<string, (event: any) => string[]>}
 */
const ACTS = {
  contest_described: ({ is_change, title, zone }) => [
    say(is_change ? "act.described" : "act.made"),
    dotted(title, zone),
  ],
  accounts_changed: (event) => [
    ["added", "removed", "erased"]
      .flatMap((kind) => (event[kind]?.length ? say(`act.${kind}`, someOf(event[kind])) : []))
      .join(" "),
  ],
  assignment_set: ({ is_change, changed = [], plan, deadline }) => [
    say(
      is_change ? "act.changed" : "act.set",
      plan.name,
      changed.map((/** @type {string} */ key) => term("part", key)).join(", "),
    ),
    planInWords({ ...plan, deadline }),
  ],
  assignment_dropped: ({ assignment }) => [say("act.dropped", assignment)],
  deadline_set: ({ assignment, deadline }) => [
    deadline ? say("act.deadline", assignment, when(deadline)) : say("act.noDeadline", assignment),
  ],
  hand_ins_closed: ({ assignment }) => [say("act.closed", assignment)],
  deadline_extended: ({ assignment, account, until }) => [
    say(until ? "act.extended" : "act.unextended", assignment, account, when(until)),
  ],
  version_admitted: ({ assignment, account, version, by }) => [
    say(by === "organiser" ? "act.admitted" : "act.inTime", assignment, account, version.slice(0, HASH_DIGITS)),
  ],
  versions_frozen: ({ assignment, counted }) => [
    say("act.frozen", assignment, number(Object.keys(counted).length)),
    someOf(Object.entries(counted).map(([name, one]) => frozenInWords(name, one))),
  ],
  ladder_attached: ({ assignment, name }) => [say("act.ladder", assignment, name)],
  table_recorded: ({ assignment }) => [say("act.table", assignment)],
  points_given: ({ assignment, points }) => [
    say("act.graded", assignment, number(Object.keys(points).length)),
    pointsOfEach(points),
  ],
};

/**
 * One of a kind that this page does not know is said in the arena's English.
 * @type {(act: Act) => string[]}
 */
export const actInWords = ({ type, details, text }) => (Object.hasOwn(ACTS, type) ? ACTS[type](details) : [text]);
