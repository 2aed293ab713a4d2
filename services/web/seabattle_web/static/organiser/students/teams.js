// The teams, with the ways to make one and to change who is in it.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { ClassList, Team } from "../types.js" */
/** @import { Move } from "./moves.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Field, Select, Tick } from "../../kit/fields.js";
import { Button, Form } from "../../kit/forms.js";
import { Link, Row, Rows, Section } from "../../kit/lists.js";
import { htm } from "../../kit/preact.js";
import { Refusal } from "../../requests.js";
import { number, say } from "../../words.js";
import { closedAssignments } from "../assignments.js";
import { namerOf, peopleOptions, struckMark, teamsOf } from "../marks.js";
import { editStudent } from "../requests.js";
import { moving } from "./moves.js";

/** @typedef {{listed: ClassList, changed: () => Promise<void>}} Props */

/** @type {(props: object) => View} */
const LabelField = (props) =>
  htm`<${Field} label=${say("team.label")} name="team" maxlength="200" autocomplete="off" ...${props} />`;

/**
 * Those with no team come first.
 * @type {(students: ClassList["students"]) => string[][]}
 */
const candidates = (students) =>
  [false, true].flatMap((hasTeam) => peopleOptions(students.filter((one) => Boolean(one.team) === hasTeam)));

/** @type {(props: Props & {team: Team}) => View} */
function TeamRow({ team: { name, label, members }, listed, changed }) {
  const [ask, who, { contest, students }] = [useAsk(), namerOf(listed), listed];
  const own = students.filter((one) => members.includes(one.name));
  const [inside, outside] = [peopleOptions(own), candidates(students.filter((one) => !own.includes(one)))];
  const others = peopleOptions(teamsOf(listed).filter((one) => one.name !== name));
  const closed = closedAssignments(contest).map((one) => one.name);
  const apart = closed.filter((one) => own.some(({ grades }) => grades[one]?.player !== name));

  /**
   * It is offered only if each of its menus has something to choose.
   * @type {(kind: string, menus: Record<string, string[][]>, of: Move["of"]) => View}
   */
  const button = (kind, menus, of) => {
    const [each, words] = [Object.entries(menus), say(`team.${kind}`)];
    if (each.some(([, options]) => options.length === 0)) return null;
    const fields = () => htm`<div class="fields">
      ${each.map(([key, options]) => htm`<${Select} label=${say(`team.${key}`)} name=${key} options=${options} />`)}
    </div>`;
    const first = Object.fromEntries(each.map(([key, [[value]]]) => [key, value]));
    const move = { title: say(`team.${kind}It`, who(name)), label: words, fields, first, of };
    return htm`<${Button} label=${words} onClick=${() => ask(moving(listed, move, changed))} />`;
  };
  const together = () => {
    const [title, of] = [say("team.togetherIt", who(name)), () => ({ members, team: name })];
    ask(moving(listed, { title, label: say("team.together"), regrade: apart, of }, changed));
  };
  const relabel = () =>
    ask({
      title: say("team.relabelIt", who(name)),
      fields: htm`<div class="fields"><${LabelField} defaultValue=${label} required /></div>`,
      label: say("class.save"),
      act: ({ team }) => editStudent(name, { full_name: team }).then(changed),
    });
  const grades = Object.fromEntries(
    contest.assignments.map((one) => [one.name, { struck: one.struck.includes(name) }]),
  );
  const facts = htm`<b>${label}</b> <${Link} to=${["my-bot", name]}>${name}<//> ${struckMark({ grades })}
    <div>${members.length > 0 ? members.map(who).sort().join(", ") : say("team.empty")}</div>`;
  const note = apart.length > 0 && say("team.apart", apart.join(", "));
  return htm`<${Row} of=${label ?? name} facts=${facts} note=${note}>
    ${button("add", { member: outside }, ({ member }) => ({ members: [member], team: name }))}
    ${button("move", { member: inside, to: others }, ({ member, to }) => ({ members: [member], team: to }))}
    ${button("takeOut", { member: inside }, ({ member }) => ({ members: [member], team: name, leaves: true }))}
    <${Button} label=${say("team.relabel")} onClick=${relabel} />
    ${apart.length > 0 && htm`<${Button} label=${say("team.together")} onClick=${together} />`}
  <//>`;
}

/** @type {(props: Props) => View} */
function NewTeam({ listed, changed }) {
  const ask = useAsk();
  /** @type {(values: Values, form: HTMLFormElement) => void} */
  const act = ({ team }, form) => {
    const members = new FormData(form).getAll("members").map(String);
    if (members.length < 2) throw new Refusal(say("team.tooFew"));
    const title = say("team.makeIt", members.map(namerOf(listed)).join(", "));
    const move = { title, label: say("team.make"), isNew: true, of: () => ({ members, team }) };
    ask(moving(listed, move, () => changed().then(() => form.reset())));
  };
  const ticks = candidates(listed.students).map(
    ([name, text]) => htm`<${Tick} key=${name} name="members" value=${name}>${text}<//>`,
  );
  return htm`<details id="new-team">
    <summary>${say("team.new")}</summary>
    <${Form} label=${say("team.make")} act=${act}>
      <div class="fields"><${LabelField} /></div>
      <fieldset><legend>${say("team.members")}</legend><div class="ticks">${ticks}</div></fieldset>
    <//>
  </details>`;
}

/** @type {(props: Props) => View} */
export function Teams(props) {
  const { teams, students } = props.listed;
  if (teams.length === 0 && students.length < 2) return null;
  const rows = teams.map((one) => htm`<${TeamRow} key=${one.name} team=${one} ...${props} />`);
  return htm`<${Section} id="teams" title=${say("team.title", number(teams.length))}>
    <p class="note">${say("team.about")}</p>
    <${NewTeam} ...${props} />
    ${rows.length > 0 && htm`<${Rows}>${rows}<//>`}
  <//>`;
}
