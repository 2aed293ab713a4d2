// An act of a contest's history, in the viewer's words.

/** @import { Namer } from "../marks.js" */
/** @import { Act, ClassList, Cup } from "../types.js" */

import { pointsInWords, rulesName } from "../../contest/naming.js";
import { checkInWords, marksInWords, playInWords } from "../../contest/terms.js";
import { dotted, someOf } from "../../kit/lists.js";
import { fullMoment } from "../../kit/moments.js";
import { PHRASES } from "../../phrases.js";
import { moment, number, say, term } from "../../words.js";
import { namerOf } from "../marks.js";
import "./phrases.js";

/** @typedef {{who: Namer, cup: (id: string) => string}} Names How accounts and tournaments are to be called. */

const HASH_DIGITS = 12;

/** @type {(listed: ClassList, cups: Cup[]) => Names} */
export const namesOf = (listed, cups) => ({
  who: namerOf(listed),
  cup(id) {
    const { title, started_at: at } = cups.find((one) => one.id === id) ?? {};
    // One that is played again has the same title.
    return cups.filter((one) => title && one.title === title).length > 1 ? `${title} (${moment(at)})` : title || id;
  },
});

/** @type {(at?: number | null) => string} */
const when = (at) => (at ? fullMoment(at) : say("act.none"));

/**
 * An event has its points as text.
 * @type {(points: Record<string, string | number>, who: Namer) => string}
 */
export const pointsOfEach = (points, who) =>
  someOf(Object.entries(points).map(([name, had]) => `${who(name)} — ${number(Number(had))}`));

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
 * @type {Record<string, (event: any, names: Names) => string[]>}
 */
const ACTS = {
  contest_described: ({ is_change, title, zone, challenges = true, changed = [] }) => {
    const switched = is_change ? changed.includes("challenges") : !challenges;
    const consent = switched ? say(challenges ? "act.challengesOn" : "act.challengesOff") : "";
    if (switched && changed.length === 1) return [consent];
    return [`${say(is_change ? "act.described" : "act.made")} ${consent}`.trim(), dotted(title, zone)];
  },
  accounts_changed: (event, { who }) => [
    ["added", "removed", "erased"]
      .flatMap((kind) => (event[kind]?.length ? say(`act.${kind}`, someOf(event[kind].map(who))) : []))
      .join(" "),
  ],
  staff_changed: ({ name, dismissed }) => [say(dismissed ? "act.dismissed" : "act.appointed", name)],
  team_changed: ({ team, joined = [], left = [], regraded = [] }, { who }) => [
    say(joined.length > 0 ? "act.joined" : "act.left", who(team), [...joined, ...left].map(who).join(", ")),
    regraded.length > 0 ? say("act.regraded", regraded.join(", ")) : "",
  ],
  account_disqualified: ({ account, assignment, undo }, { who }) => [
    say(`act.${undo ? "reinstated" : "disqualified"}${assignment ? "In" : ""}`, who(account), assignment),
  ],
  tournament_annulled: ({ name, undo }, { cup }) => [say(undo ? "act.unannulled" : "act.annulled", cup(name))],
  choice_undone: ({ assignment, account }, { who }) => [say("act.unchosen", assignment, who(account))],
  deed_noted: ({ deed, account, subject }, { who, cup }) =>
    `deed.${deed}` in PHRASES ? [say(`deed.${deed}`, who(account), cup(subject))] : [],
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
  deadline_extended: ({ assignment, account, until }, { who }) => [
    say(until ? "act.extended" : "act.unextended", assignment, who(account), when(until)),
  ],
  version_admitted: ({ assignment, account, version, number: its, by }, { who }) => [
    say(by === "arena" ? "act.inTime" : "act.admitted", assignment, who(account), its ?? version.slice(0, HASH_DIGITS)),
  ],
  versions_frozen: ({ assignment, counted }, { who }) => [
    say("act.frozen", assignment, number(Object.keys(counted).length)),
    someOf(Object.entries(counted).map(([name, one]) => frozenInWords(who(name), one))),
  ],
  ladder_attached: ({ assignment, name }) => [say("act.ladder", assignment, name)],
  table_recorded: ({ assignment, is_change }) => [say(is_change ? "act.tableAgain" : "act.table", assignment)],
  points_given: ({ assignment, points, is_change }, { who }) => [
    say(is_change ? "act.gradedAgain" : "act.graded", assignment, number(Object.keys(points).length)),
    pointsOfEach(points, who),
  ],
};

/**
 * One of a kind that this page does not know is said in the arena's English.
 * @type {(act: Act, names: Names) => string[]}
 */
export function actInWords({ type, details, text }, names) {
  const [what = text, more] = Object.hasOwn(ACTS, type) ? ACTS[type](details, names) : [];
  return [what, more];
}
