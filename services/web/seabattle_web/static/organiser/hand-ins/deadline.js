// An assignment's deadline, and who has more time.

/** @import { Assignment } from "../../contest/types.js" */
/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Ruling } from "../rulings.js" */
/** @import { ClassList } from "../types.js" */

import { Grading } from "../../contest/terms.js";
import { useAsk } from "../../kit/dialogue.js";
import { Action, Alert, Button, Form, Tools } from "../../kit/forms.js";
import { Link, Row, Rows, Section } from "../../kit/lists.js";
import { Moment, MomentField, dayAfter, fullMoment, localText, momentIn } from "../../kit/moments.js";
import { htm } from "../../kit/preact.js";
import { deskInWords } from "../../my-bot/deadline.js";
import { serverNow } from "../../requests.js";
import { say } from "../../words.js";
import { namerOf } from "../marks.js";
import { closeHandIns, extend, rehearseOpening, setDeadline } from "../requests.js";
import { moreTime, questionOf } from "../rulings.js";

/** @typedef {ClassList & {changed: () => Promise<void>}} Props */

/** @typedef {(ruling: Omit<Ruling, "assignments" | "who" | "changed">) => Promise<unknown>} Rule */

/**
 * `rule` always asks first, and `ruleIfLosing` only if the rehearsal shows a loss.
 * @type {(props: Props) => {assignment: Assignment, rule: Rule, ruleIfLosing: Rule}}
 */
function useRulings(props) {
  const [ask, { contest, desk, changed }] = [useAsk(), props];
  const { assignments } = contest;
  /** @type {Rule} */
  const rule = async (ruling) => ask(questionOf({ ...ruling, assignments, who: namerOf(props), changed }));
  /** @type {Rule} */
  const ruleIfLosing = async (ruling) => {
    const outcome = await ruling.send({}, { dry_run: true });
    const losses = [...outcome.reopened, ...outcome.gone, ...(ruling.loses?.({}, outcome) ?? [])];
    return losses.some(Boolean) ? rule(ruling) : ruling.send({}, {}).then(changed);
  };
  return { assignment: assignments.find(({ name }) => name === desk.assignment) ?? assignments[0], rule, ruleIfLosing };
}

/** @type {(props: Props) => View} */
export function Deadline(props) {
  const { desk, students } = props;
  const { assignment, rule, ruleIfLosing } = useRulings(props);
  const [hasPoints, isPast] = [assignment.most_points !== null, !desk.open && desk.opens === null];
  const sequels = [hasPoints && say("desk.grades"), assignment.ladder_name && say("desk.ladder")];
  const noDeadline = [hasPoints && say("desk.neverGraded")];

  const set = (/** @type {Values} */ { deadline }) => {
    const at = Number(momentIn(deadline));
    const hasPassed = at <= serverNow();
    return ruleIfLosing({
      title: say(hasPassed ? "desk.pastIt" : "desk.moveIt"),
      label: say("desk.set"),
      loses: () => (hasPassed ? [say("desk.past", fullMoment(at)), ...sequels] : []),
      send: (_, how) => setDeadline(desk, at, how),
    });
  };
  const clear = () =>
    rule({
      title: say("desk.clearIt"),
      label: say("desk.clear"),
      loses: () => [say("desk.clearing", fullMoment(desk.deadline ?? 0)), ...noDeadline],
      send: (_, how) => setDeadline(desk, null, how),
    });
  const close = () =>
    ruleIfLosing({
      title: say("desk.closeIt"),
      label: say("desk.close"),
      loses: () => (sequels.some(Boolean) ? [say("desk.closing"), ...sequels] : []),
      reason: false,
      send: (_, how) => closeHandIns(desk.assignment, how),
    });
  const reopen = async () => {
    // One that she closed early goes back to the deadline that it had. Any other is offered one more day.
    const { deadline } = (await rehearseOpening(desk.assignment)) ?? {};
    const at = deadline ?? dayAfter(serverNow());
    rule({
      title: say("desk.reopenIt"),
      label: say("desk.reopen"),
      first: { until: localText(at) },
      fields: () => htm`<${MomentField} label=${say(hasPoints ? "desk.new" : "desk.newOrNone")} name="until" at=${at}
        min=${localText(serverNow())} required=${hasPoints} />`,
      loses: ({ until }) => [
        say(until ? "desk.replacing" : "desk.clearing", fullMoment(desk.deadline ?? 0)),
        ...(until ? [] : noDeadline),
      ],
      send: ({ until }, how) => setDeadline(desk, momentIn(until), how),
    });
  };
  const toggle = htm`<${Action} label=${say(isPast ? "desk.reopen" : "desk.close")} act=${isPast ? reopen : close} />`;
  const without = [...new Set(students.flatMap((one) => (one.hand_in?.gone ? one.player : [])))].map(namerOf(props));
  const beside = !isPast && desk.deadline !== null && htm`<${Button} label=${say("desk.clear")} onClick=${clear} />`;
  return htm`<${Section} title=${say("deadline")}>
    <p role="status" class="deadline">${deskInWords(desk)}</p>
    <${Grading} assignment=${assignment} />
    <${Tools}>${desk.opens === null && toggle}<//>
    <${Alert} id="gone">${without.length > 0 && say("desk.gone", without.join(", "))}<//>
    <p class="note">${say("desk.what")}</p>
    <${Form} label=${say("desk.set")} act=${set} beside=${beside}>
      <${MomentField} label=${say("deadline")} name="deadline" at=${desk.deadline} required />
    <//>
  <//>`;
}

/** @type {(props: Props) => View} */
export function Extensions(props) {
  const { desk, students, changed } = props;
  const [ask, { assignment, ruleIfLosing }, who] = [useAsk(), useRulings(props), namerOf(props)];
  const takeBack = (/** @type {string} */ name) =>
    ruleIfLosing({
      title: say("time.takeBackIt", who(name)),
      label: say("time.takeBack"),
      loses: (_, { deadline }) => [Number(deadline) <= serverNow() && say("desk.past", fullMoment(deadline ?? 0))],
      send: (_, how) => extend(name, desk.assignment, null, how),
    });
  // Team-mates share one.
  const extended = new Map(students.flatMap(({ desk: own }) => (own.extended ? [[own.account ?? "", own]] : [])));
  const rows = [...extended].map(
    ([name, { deadline }]) => htm`<${Row} key=${name} of=${name}
      facts=${htm`<${Link} to=${["my-bot", name]}>${who(name)}<//>`}
      note=${deadline && htm`<${Moment} at=${deadline} />`}
    >
      <${Action} label=${say("time.takeBack")} act=${() => takeBack(name)} />
    <//>`,
  );
  const give = () => ask(moreTime(students, [assignment], who, changed));
  return htm`<${Section} id="extensions" title=${say("time.more")}>
    ${
      desk.deadline === null || students.length === 0
        ? htm`<p class="note">${say("time.how")}</p>`
        : htm`<p><${Button} label=${say("time.giveOne")} onClick=${give} /></p>`
    }
    ${rows.length > 0 && htm`<${Rows}>${rows}<//>`}
  <//>`;
}
