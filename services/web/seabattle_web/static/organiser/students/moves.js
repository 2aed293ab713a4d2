// The question before people join a team or leave it, made from the rehearsal of that.

/** @import { Question } from "../../kit/dialogue.js" */
/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { ClassList, TeamChange } from "../types.js" */

import { titleOf } from "../../contest/naming.js";
import { Tick } from "../../kit/fields.js";
import { htm } from "../../kit/preact.js";
import { say } from "../../words.js";
import { assignmentTitle, closedAssignments } from "../assignments.js";
import { namerOf } from "../marks.js";
import { gradeLines, rehearsedQuestion } from "../rehearsal.js";
import { joinTeam, leaveTeam } from "../requests.js";

/**
 * @typedef {object} Move
 * @property {string} title
 * @property {string} label
 * @property {(values: Values) => {members: string[], team: string, leaves?: boolean}} of They join that team, unless
 *   the one member `leaves` it. An empty label makes the next numbered team.
 * @property {(values: Values) => View} [fields]
 * @property {Values} [first]
 * @property {string[]} [regrade] The closed assignments that are ticked to begin with.
 * @property {boolean} [isNew] She means to make a team.
 */

/** @type {(listed: ClassList, move: Move, changed: () => Promise<unknown>) => Question} */
export function moving(listed, { of, fields, isNew, regrade: ticked = [], ...move }, changed) {
  const [{ contest }, who] = [listed, namerOf(listed)];
  const closed = closedAssignments(contest);
  const ticks = closed.map(
    (one) => htm`<${Tick} name=${`regrade-${one.name}`} defaultChecked=${ticked.includes(one.name)}>
      ${titleOf(one)}
    <//>`,
  );
  const regrading = (/** @type {Values} */ values) => htm`<fieldset>
    <legend>${say("team.regrade")}</legend>
    ${ticks}
    <p class="note">${say(of(values).leaves ? "team.regradeAlone" : "team.regradeTogether")}</p>
  </fieldset>`;
  /** @type {(values: Values, change: TeamChange) => unknown[]} */
  const linesOf = (_, { team, is_new: isMade, notices, grades }) => [
    isNew && !isMade && team && say("team.exists", who(team.name)),
    ...notices.map(({ code, account, assignment }) =>
      say(`team.${code}`, who(account), assignmentTitle(contest, assignment)),
    ),
    ...gradeLines(grades, contest, who),
  ];
  return rehearsedQuestion({
    ...move,
    isGrave: !fields,
    fields: (values) => htm`${fields?.(values)}${closed.length > 0 && regrading(values)}`,
    send(values, how) {
      const { members, team, leaves } = of(values);
      const regrade = closed.flatMap(({ name }) => (`regrade-${name}` in values ? name : []));
      return leaves ? leaveTeam(members[0], { team, regrade }, how) : joinTeam({ members, team, regrade }, how);
    },
    linesOf,
    harmless: say("ruling.noPoints"),
    changed,
  });
}
