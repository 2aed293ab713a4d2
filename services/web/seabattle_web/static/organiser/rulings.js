// Questions before an act on a deadline. Each says what the arena's rehearsal of that act would lose.

/** @import { Assignment } from "../contest/types.js" */
/** @import { Question } from "../kit/dialogue.js" */
/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { How, Outcome, Student } from "./types.js" */

import { optionsOf, titleOf } from "../contest/naming.js";
import { Losses, ReasonField } from "../kit/dialogue.js";
import { Select } from "../kit/fields.js";
import { someOf } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { MomentField, dayAfter, fullMoment, localText, momentIn } from "../kit/moments.js";
import { htm } from "../kit/preact.js";
import { Refusal, orRefusal, serverNow } from "../requests.js";
import { number, say } from "../words.js";
import { called, peopleOptions } from "./marks.js";
import "./phrases.js";
import { extend } from "./requests.js";

/**
 * @typedef {object} Ruling
 * @property {string} title
 * @property {string} label
 * @property {Assignment[]} assignments Those that it may be for.
 * @property {Student[]} students Those whom it may concern.
 * @property {(values: Values, how: How) => Promise<Outcome>} send
 * @property {() => Promise<void>} changed
 * @property {(values: Values, outcome: Outcome) => unknown[]} [loses] What is lost beside any grades.
 * @property {(values: Values) => View} [fields]
 * @property {boolean} [needsNoReason]
 * @property {Values} [first] What the fields begin with.
 */

/** @type {(accounts: string[], students: Student[]) => string} */
const whoOf = (accounts, students) => someOf(students.filter(({ name }) => accounts.includes(name)).map(called));

/** @type {(outcome: Outcome, ruling: Ruling) => string[]} */
function lossesOf({ assignment: name, reopened, gone }, { assignments, students }) {
  const assignment = assignments.find((one) => one.name === name);
  const hasPoints = typeof assignment?.most_points === "number";
  const thawed = reopened.length > 0 && [
    say(hasPoints ? "ruling.grades" : "ruling.versions", number(reopened.length), whoOf(reopened, students)),
    assignment?.ladder && say("ruling.ladder"),
  ];
  return [thawed, gone.length > 0 && say("ruling.gone", someOf(gone))]
    .flat()
    .filter((line) => typeof line === "string");
}

/** @type {(props: {ruling: Ruling, values: Values, shown: (outcome: Outcome) => void}) => View} */
function Rehearsal({ ruling, values, shown }) {
  const { send, loses } = ruling;
  const inputs = [JSON.stringify({ ...values, reason: null })];
  const [outcome] = useLoad(() => send(values, { dry_run: true }).catch(orRefusal), inputs);
  if (outcome && !(outcome instanceof Refusal)) shown(outcome);
  const lines =
    outcome instanceof Refusal
      ? [outcome.message]
      : outcome && [...(loses?.(values, outcome) ?? []), ...lossesOf(outcome, ruling)];
  return htm`<${Losses} role="status" lines=${lines ?? []} />`;
}

/** @type {(ruling: Ruling) => Question} */
export function questionOf(ruling) {
  const { title, label, send, changed, fields, first, needsNoReason } = ruling;
  /** @type {string[]} */
  let told = [];
  const shown = (/** @type {Outcome} */ outcome) => (told = outcome.reopened);
  const act = async (/** @type {Values} */ typed) => {
    const values = { ...first, ...typed };
    // A deadline may have passed while she read, or she was quicker than the rehearsal.
    const { reopened } = await send(values, { dry_run: true });
    const isNews = reopened.some((name) => !told.includes(name));
    if (isNews) throw new Refusal(say("ruling.news", whoOf((told = reopened), ruling.students)));
    await send(values, { reason: values.reason?.trim() || null });
    await changed();
  };
  const inside = (/** @type {Values} */ typed) => {
    const values = { ...first, ...typed };
    return htm`${fields?.(values)}<${Rehearsal} ruling=${ruling} values=${values} shown=${shown} />
      ${needsNoReason || htm`<${ReasonField} />`}`;
  };
  return { title, label, act, fields: inside, isGrave: !fields };
}

/**
 * For one student, or for one whom she picks.
 * @type {(students: Student[], assignments: Assignment[], changed: () => Promise<void>) => Question}
 */
export function moreTime(students, assignments, changed) {
  const [{ desk }, isOne] = [students[0], students.length === 1];
  const usual = assignments.find((one) => one.name === desk.assignment) ?? assignments[0];
  const now = serverNow();
  /** @param {Values} values */
  const offered = (values) => {
    const own = students.find((one) => one.name === values.name)?.desk;
    if (own?.extended && own.assignment === values.assignment) return own.deadline;
    return dayAfter(Math.max(assignments.find((one) => one.name === values.assignment)?.deadline ?? 0, now));
  };
  const people = peopleOptions(students);
  const first = { name: people[0][0], assignment: usual.name };
  const whose = htm`<${Select} label=${say("time.student")} name="name" options=${people} />`;
  const which = (/** @type {Values} */ { assignment }) =>
    htm`<${Select} label=${say("assignment")} name="assignment" options=${optionsOf(assignments)}
      value=${assignment} />`;
  return questionOf({
    title: isOne ? say("time.for", people[0][1]) : say("time.more"),
    label: say("time.give"),
    assignments,
    students,
    changed,
    first: { ...first, until: localText(offered(first)) },
    fields: (values) => htm`<div class="fields">${isOne || whose}${assignments.length > 1 && which(values)}</div>
      <${MomentField} label=${say("time.until")} name="until" at=${offered(values)} required />`,
    loses: (values, { open, deadline }) => {
      const assignment = assignments.find((one) => one.name === values.assignment) ?? usual;
      const common =
        usual.name !== "main" && say("time.common", titleOf(assignment), fullMoment(assignment.deadline ?? 0));
      return [common, !open && deadline !== null && deadline <= serverNow() && say("time.past")];
    },
    send: ({ name, assignment, until }, how) => extend(name, assignment, momentIn(until), how),
  });
}
