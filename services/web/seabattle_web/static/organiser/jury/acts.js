// The jury's rulings and their undoing, each as a question that is made from its rehearsal.

/** @import { Contest } from "../../contest/types.js" */
/** @import { Question } from "../../kit/dialogue.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Namer } from "../marks.js" */
/** @import { How, Verdict } from "../types.js" */

import { ReasonField, useAsk } from "../../kit/dialogue.js";
import { Action } from "../../kit/forms.js";
import { htm } from "../../kit/preact.js";
import { say } from "../../words.js";
import { assignmentTitle } from "../assignments.js";
import { namerOf } from "../marks.js";
import { gradeLines, rehearsedQuestion } from "../rehearsal.js";
import { classList, rule } from "../requests.js";
import "./phrases.js";

/**
 * @typedef {object} Matter
 * @property {Contest} contest
 * @property {() => Promise<unknown>} changed
 * @property {boolean} [undo]
 * @property {string} [reason] What its field begins with.
 */

/**
 * `kind` begins the keys of its phrases, and `about` fills them in.
 * @type {(matter: Matter, kind: string, about: unknown[], send: (how: How) => Promise<Verdict>,
 *   linesOf: (verdict: Verdict) => unknown[]) => Question}
 */
const questionOf = ({ changed, undo, reason }, kind, about, send, linesOf) =>
  rehearsedQuestion({
    title: say(`jury.${kind}It`, ...about),
    label: say(`jury.${kind}`),
    fields: () => htm`<p>${say(`jury.${kind}Does`, ...about)}</p>`,
    reason: htm`<${ReasonField} required=${!undo} defaultValue=${reason} />`,
    // With nothing left to type, a second Enter would rule.
    isGrave: Boolean(undo || reason),
    send: (_, how) => send(how),
    linesOf: (_, verdict) => (verdict.changed ? linesOf(verdict) : [say("jury.already")]),
    harmless: say("ruling.noPoints"),
    changed,
  });

/**
 * With no assignment, it is from the whole contest.
 * @type {(matter: Matter & {name: string, assignment: string | null, who: Namer}) => Question}
 */
export function disqualifying(matter) {
  const { contest, name, assignment, who, undo } = matter;
  return questionOf(
    matter,
    `${undo ? "reinstate" : "disqualify"}${assignment ? "In" : ""}`,
    [who(name), assignmentTitle(contest, assignment)],
    (how) => rule(["students", name, "disqualification"], { assignment, undo }, how),
    ({ grades, team, playing }) => [
      team && !undo && say("jury.notHerTeam", who(team)),
      ...gradeLines(grades, contest, who),
      playing.length > 0 && say("jury.playsOn", playing.join(", ")),
    ],
  );
}

/** @type {(matter: Matter & {id: string, title: string}) => Question} */
export function annulling(matter) {
  const { id, title, undo } = matter;
  return questionOf(
    matter,
    undo ? "uphold" : "annul",
    [title],
    (how) => rule(["tournaments", id, "annulment"], { undo }, how),
    ({ playing }) => [playing.length > 0 && say("jury.goesOn")],
  );
}

/** @type {(matter: Matter & {name: string, assignment: string, version?: string, who: Namer}) => Question} */
export function counting(matter) {
  const { contest, name, assignment, version, who, undo } = matter;
  return questionOf(
    matter,
    undo ? "uncount" : "count",
    [who(name), assignmentTitle(contest, assignment), version],
    (how) => rule(["students", name, "counted"], { assignment, version, undo }, how),
    ({ grades }) => gradeLines(grades, contest, who),
  );
}

/**
 * A button that disqualifies an account, or lifts its disqualification. It stands in `Tools` or a `Row`.
 * @type {(props: Omit<Matter, "undo"> & {name: string, assignment: string | null}) => View}
 */
export function Disqualify({ contest, name, assignment, reason, changed }) {
  const [ask, isOut] = [useAsk(), contest.struck.includes(name)];
  const undo = isOut || contest.assignments.some((one) => one.name === assignment && one.struck.includes(name));
  const matter = { contest, name, changed, undo, assignment: isOut ? null : assignment, reason: undo ? "" : reason };
  const act = async () => ask(disqualifying({ ...matter, who: namerOf(await classList()) }));
  return htm`<${Action} label=${say(undo ? "jury.reinstate" : "jury.disqualify")} act=${act} />`;
}
