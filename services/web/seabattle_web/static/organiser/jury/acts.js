// The jury's rulings and their undoing, each as a question that is made from its rehearsal.

/** @import { Contest } from "../../contest/types.js" */
/** @import { Question } from "../../kit/dialogue.js" */
/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Namer } from "../marks.js" */
/** @import { Rehearsed } from "../rehearsal.js" */
/** @import { How, Verdict } from "../types.js" */

import { ReasonField, useAsk } from "../../kit/dialogue.js";
import { Select } from "../../kit/fields.js";
import { Action } from "../../kit/forms.js";
import { htm } from "../../kit/preact.js";
import { say } from "../../words.js";
import { assignmentTitle } from "../assignments.js";
import { namerOf } from "../marks.js";
import { gradeLines, rehearsedQuestion } from "../rehearsal.js";
import { classList, rule } from "../requests.js";
import "./phrases.js";

// No assignment can have this name.
export const WHOLE = "*";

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
 *   linesOf: (verdict: Verdict) => unknown[]) => Rehearsed<Verdict>}
 */
const rulingOf = ({ changed, undo, reason }, kind, about, send, linesOf) => ({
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

/** @type {(...ruling: Parameters<typeof rulingOf>) => Question} */
const questionOf = (...ruling) => rehearsedQuestion(rulingOf(...ruling));

/** @typedef {Matter & {name: string, who: Namer}} Accused */

/**
 * `from` is an assignment, or `WHOLE`.
 * @type {(matter: Accused, from: string) => Rehearsed<Verdict>}
 */
function disqualification(matter, from) {
  const [{ contest, name, who, undo }, assignment] = [matter, from === WHOLE ? null : from];
  return rulingOf(
    matter,
    `${undo ? "reinstate" : "disqualify"}${assignment ? "In" : ""}`,
    [who(name), assignmentTitle(contest, assignment)],
    (how) => rule(["students", name, "disqualification"], { assignment, undo }, how),
    ({ grades, team, playing, still_struck: others }) => [
      team && !undo && say("jury.notHerTeam", who(team)),
      ...gradeLines(grades, contest, who),
      playing.length > 0 && say("jury.playsOn", playing.join(", ")),
      ...others.map((one) => say("jury.stillStruck", assignmentTitle(contest, one))),
    ],
  );
}

/** @type {(matter: Accused, from: string) => Question} */
export const disqualifying = (matter, from) => rehearsedQuestion(disqualification(matter, from));

/**
 * It asks from which, and begins with the first.
 * @type {(matter: Accused, among: string[]) => Question}
 */
function disqualifyingAmong(matter, among) {
  const options = among.map((one) => [one, one === WHOLE ? say("jury.whole") : assignmentTitle(matter.contest, one)]);
  const chosen = (/** @type {Values} */ { from }) => disqualification(matter, from);
  const menu = htm`<${Select} label=${say("jury.from")} name="from" options=${options} />`;
  const first = { from: among[0] };
  return rehearsedQuestion({
    ...chosen(first),
    title: say("jury.disqualifyWho", matter.who(matter.name)),
    first,
    fields: (values) => htm`<div class="fields">${menu}</div>${chosen(values).fields?.(values)}`,
    send: (values, how) => chosen(values).send(values, how),
  });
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
 * The ruling that strikes an account from any of those assignments: `WHOLE`, or else the first such assignment.
 * @type {(contest: Contest, name: string, among: string[]) => string | undefined}
 */
export function struckFrom(contest, name, among) {
  if (contest.struck.includes(name)) return WHOLE;
  return contest.assignments.find((one) => among.includes(one.name) && one.struck.includes(name))?.name;
}

/**
 * A button that disqualifies an account for its work in those assignments, or lifts that. It stands in `Tools`.
 * @type {(props: Omit<Matter, "undo"> & {name: string, assignments: string[]}) => View}
 */
export function Disqualify({ contest, name, assignments, reason, changed }) {
  const [ask, struck] = [useAsk(), struckFrom(contest, name, assignments)];
  const among = contest.assignments.length > 1 ? [...assignments, WHOLE] : [WHOLE, ...assignments];
  const act = async () => {
    const matter = { contest, name, changed, who: namerOf(await classList()) };
    ask(struck ? disqualifying({ ...matter, undo: true }, struck) : disqualifyingAmong({ ...matter, reason }, among));
  };
  return htm`<${Action} label=${say(struck ? "jury.reinstate" : "jury.disqualify")} act=${act} />`;
}
