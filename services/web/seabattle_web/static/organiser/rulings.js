// Questions before an act on a deadline. Each says what the arena's rehearsal of that act would lose.

/** @import { Assignment } from "../contest/types.js" */
/** @import { Question } from "../kit/dialogue.js" */
/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Namer } from "./marks.js" */
/** @import { How, Outcome, Student } from "./types.js" */

import { optionsOf, titleOf } from "../contest/naming.js";
import { Select } from "../kit/fields.js";
import { someOf } from "../kit/lists.js";
import { MomentField, dayAfter, fullMoment, localText, momentIn } from "../kit/moments.js";
import { htm } from "../kit/preact.js";
import { serverNow } from "../requests.js";
import { number, say } from "../words.js";
import { peopleOptions } from "./marks.js";
import "./phrases.js";
import { rehearsedQuestion } from "./rehearsal.js";
import { extend } from "./requests.js";

/**
 * @typedef {object} Ruling
 * @property {string} title
 * @property {string} label
 * @property {Assignment[]} assignments Those that it may be for.
 * @property {Namer} who
 * @property {(values: Values, how: How) => Promise<Outcome>} send
 * @property {() => Promise<void>} changed
 * @property {(values: Values, outcome: Outcome) => unknown[]} [loses] What is lost beside any grades.
 * @property {(values: Values) => View} [fields]
 * @property {false} [reason] It takes none.
 * @property {Values} [first] What the fields begin with.
 */

/** @type {(outcome: Outcome, ruling: Ruling) => unknown[]} */
function lossesOf({ assignment: name, reopened, gone }, { assignments, who }) {
  const assignment = assignments.find((one) => one.name === name);
  const hasPoints = typeof assignment?.most_points === "number";
  const thawed = reopened.length > 0 && [
    say(hasPoints ? "ruling.grades" : "ruling.versions", number(reopened.length), someOf(reopened.map(who))),
    assignment?.ladder && say("ruling.ladder"),
  ];
  return [thawed, gone.length > 0 && say("ruling.gone", someOf(gone.map(who)))].flat();
}

/** @type {(ruling: Ruling) => Question} */
export const questionOf = (ruling) =>
  rehearsedQuestion({
    ...ruling,
    isGrave: !ruling.fields,
    linesOf: (values, outcome) => [...(ruling.loses?.(values, outcome) ?? []), ...lossesOf(outcome, ruling)],
    newsIn: ({ reopened }, told) =>
      reopened.some((name) => !told?.reopened.includes(name)) && say("ruling.news", someOf(reopened.map(ruling.who))),
  });

/**
 * For one student, or for one whom she picks.
 * @type {(students: Student[], assignments: Assignment[], who: Namer, changed: () => Promise<void>) => Question}
 */
export function moreTime(students, assignments, who, changed) {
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
    title: isOne ? say("time.for", who(first.name)) : say("time.more"),
    label: say("time.give"),
    assignments,
    who,
    changed,
    first: { ...first, until: localText(offered(first)) },
    fields: (values) => htm`<div class="fields">${isOne || whose}${assignments.length > 1 && which(values)}</div>
      <${MomentField} label=${say("time.until")} name="until" at=${offered(values)} required />`,
    loses: (values, { open, deadline, account }) => {
      const assignment = assignments.find((one) => one.name === values.assignment) ?? usual;
      const common =
        usual.name !== "main" && say("time.common", titleOf(assignment), fullMoment(assignment.deadline ?? 0));
      const isTeam = account && !students.some((one) => one.name === account);
      const shared = isTeam && say("time.team", who(account));
      return [common, shared, !open && deadline !== null && deadline <= serverNow() && say("time.past")];
    },
    send: ({ name, assignment, until }, how) => extend(name, assignment, momentIn(until), how),
  });
}
