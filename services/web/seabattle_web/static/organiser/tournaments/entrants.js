// Who is to play in a tournament, and the ladder that seeds them.

/** @import { View } from "../../kit/preact.js" */
/** @import { Student } from "../types.js" */

import { NumberField, Select, Tick } from "../../kit/fields.js";
import { Action, Button } from "../../kit/forms.js";
import { htm, useState } from "../../kit/preact.js";
import { BUILT_INS } from "../../my-bot/naming.js";
import { number, say } from "../../words.js";
import { handInMark } from "../marks.js";
import { classList } from "../requests.js";

const [FINALISTS, MOST_BOTS] = [8, 1024];

/** @type {(student: Student) => string} */
const botOf = ({ name }) => `@${name}`;

/** @type {(students: Student[]) => string[]} */
export const acceptedAmong = (students) => students.filter((one) => one.hand_in?.status === "accepted").map(botOf);

/** @type {(props: {students: Student[], ladders: string[][], bots: string[], choose: (bots: string[]) => void}) => View} */
export function Entrants({ students, ladders, bots, choose }) {
  const [ladder, setLadder] = useState("");
  const all = [...students.map(botOf), ...BUILT_INS];
  /** @param {string[]} accounts */
  const chooseStudents = (accounts) =>
    choose(all.filter((bot) => (BUILT_INS.includes(bot) ? bots : accounts).includes(bot)));
  const chooseBest = async (/** @type {HTMLButtonElement} */ { form }) => {
    const rated = (await classList(undefined, { ladder })).students.filter(
      (one) => typeof one.ladder?.elo === "number",
    );
    rated.sort((one, other) => Number(other.ladder?.elo) - Number(one.ladder?.elo));
    chooseStudents(rated.slice(0, form?.finalists.valueAsNumber).map(botOf));
  };
  /** @type {(bot: string, mark: View) => View} */
  const box = (bot, mark) => {
    const toggle = () => choose(all.filter((one) => bots.includes(one) !== (one === bot)));
    return htm`<${Tick} checked=${bots.includes(bot)} onInput=${toggle}>${bot} ${mark}<//>`;
  };
  const finalists = htm`<div class="fields">
    <${NumberField} label=${say("plan.top")} name="finalists" min="2" max=${MOST_BOTS} defaultValue=${FINALISTS}
      onChange=${(/** @type {any} */ event) => event.target.form.chooser.click()} />
    <${Action} name="chooser" label=${say("plan.chooseTop")} act=${chooseBest} />
  </div>`;
  return htm`<fieldset id="entrants">
    <legend>${say("plan.entrants", number(bots.length))}</legend>
    <div class="tools">
      <${Button} label=${say("plan.accepted")} onClick=${() => chooseStudents(acceptedAmong(students))} />
      <${Button} label=${say("plan.everybody")} onClick=${() => chooseStudents(all)} />
      <${Button} label=${say("plan.nobody")} onClick=${() => chooseStudents([])} />
    </div>
    <div class="ticks">
      ${BUILT_INS.map((bot) => box(bot, htm`<span class="title">${say("plan.builtIn")}</span>`))}
      ${students.map((one) => box(botOf(one), handInMark(one)))}
    </div>
    <div class="fields" hidden=${ladders.length === 0}>
      <${Select} label=${say("plan.seeding")} name="seed_from" options=${[["", say("plan.unseeded")], ...ladders]}
        onInput=${(/** @type {any} */ event) => setLadder(event.target.value)} />
    </div>
    ${ladder && finalists}
  </fieldset>`;
}
