// A student's row, with what can be done for her.

/** @import { Assignment } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Namer } from "../marks.js" */
/** @import { Person, Student } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Field } from "../../kit/fields.js";
import { Action, Button } from "../../kit/forms.js";
import { Link, Row, dotted } from "../../kit/lists.js";
import { fullMoment } from "../../kit/moments.js";
import { htm } from "../../kit/preact.js";
import { moment, say } from "../../words.js";
import { called, handInMark, struckMark } from "../marks.js";
import { forgetPasswords } from "../passwords.js";
import { editStudent, eraseStudent, removeStudent, restoreStudent } from "../requests.js";
import { moreTime } from "../rulings.js";
import { resetPasswords } from "./passwords.js";

const DETAILS = /** @type {const} */ (["full_name", "login", "roster_id", "email", "title"]);

/** @type {(props: {student: Student, assignments: Assignment[], who: Namer, changed: () => Promise<void>}) => View} */
export function StudentRow({ student, assignments, who, changed }) {
  const { name, desk, hand_in: handIn, identical_to: alike } = student;
  const ask = useAsk();
  const due = assignments.filter(({ deadline }) => deadline !== null);
  /** @param {(typeof DETAILS)[number]} key */
  const detail = (key) =>
    htm`<${Field} label=${say(`person.${key}`)} name=${key} defaultValue=${student[key]}
      maxlength="200" autocomplete="off" />`;
  const edit = () =>
    ask({
      title: say("class.editHer", who(name)),
      fields: htm`<div class="fields">${DETAILS.map(detail)}</div><p class="note">${say("class.titles")}</p>`,
      label: say("class.save"),
      act: (details) => editStudent(name, details).then(changed),
    });
  const reset = () =>
    ask({
      title: say("class.resetHer", who(name)),
      loses: say("class.resetting"),
      label: say("class.reset"),
      act: () => resetPasswords([student]),
    });
  const remove = () =>
    ask({
      title: say("class.removeHer", who(name)),
      loses: say("class.removing"),
      label: say("class.remove"),
      act: () => removeStudent(name).then(changed),
    });
  const note = dotted(
    student.is_title_telling && say("class.shown", student.title),
    student.login !== name && student.login,
    student.roster_id,
    student.email,
    handIn && moment(handIn.at),
    desk.extended && desk.deadline && say("time.has", fullMoment(desk.deadline)),
    alike.length > 0 && say("class.identical", alike.map(who).join(", ")),
  );
  // A team that she has left may still be her `player`, but takes no hand-in of hers.
  const link = htm`<b><${Link} to=${["my-bot", desk.account ?? name]}>${name}<//></b>`;
  const about = dotted(student.full_name ?? student.title, student.team);
  const facts = htm`${link} ${about} ${handInMark(student)} ${struckMark(student)}`;
  return htm`<${Row} of=${name} facts=${facts} note=${note}>
    <${Button} label=${say("time.more")} onClick=${() => ask(moreTime([student], due, who, changed))}
      hidden=${due.length === 0} />
    <${Button} label=${say("class.edit")} onClick=${edit} />
    <${Button} label=${say("class.reset")} onClick=${reset} />
    <${Button} label=${say("class.remove")} onClick=${remove} />
  <//>`;
}

/** @type {(props: {person: Person, mayErase: boolean, changed: () => Promise<void>}) => View} */
export function RemovedRow({ person, mayErase, changed }) {
  const [{ name, full_name: fullName, title }, ask, label] = [person, useAsk(), say("class.erase")];
  const act = async () => {
    await eraseStudent(name);
    forgetPasswords(name);
    await changed();
  };
  const erase = () => ask({ title: say("class.eraseHer", called(person)), loses: say("class.erasing"), label, act });
  return htm`<${Row} of=${name} facts=${htm`<b>${name}</b> ${fullName ?? title}`}>
    <${Action} label=${say("class.restore")} act=${() => restoreStudent(name).then(changed)} />
    ${mayErase && htm`<${Button} label=${label} onClick=${erase} />`}
  <//>`;
}
