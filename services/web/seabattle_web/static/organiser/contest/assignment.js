// The fields of one assignment.

/** @import { Rules } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { AssignmentDraft, CheckDraft } from "./draft.js" */

import { rulesName, titleOf } from "../../contest/naming.js";
import { Field, NameField, NumberField, Tick } from "../../kit/fields.js";
import { Button } from "../../kit/forms.js";
import { MOMENT, localText } from "../../kit/moments.js";
import { htm, takeFocus, useState } from "../../kit/preact.js";
import { say, term } from "../../words.js";
import { Checks } from "./checks.js";
import { POINTS, inputsOf } from "./inputs.js";

/** @typedef {{draft: AssignmentDraft, edit: (change: Partial<AssignmentDraft>) => void}} Part */

const SECONDS = { min: 0.001, max: 86_400, step: 0.001 };
const MOST_CLOSING_GAMES = 1000;
// The weakest first.
const MARKS = ["random", "hunter", "admiral"];

/** @type {(props: Part & {presets: {name: string}[]}) => View} */
function Play({ draft, edit, presets }) {
  const input = inputsOf(draft, edit);
  /** @param {Rules} rules */
  const box = (rules) => {
    const isIn = draft.rules.includes(rules);
    const toggle = () => edit({ rules: isIn ? draft.rules.filter((one) => one !== rules) : [...draft.rules, rules] });
    return htm`<${Tick} checked=${isIn} onInput=${toggle}>${term("rules", rulesName(rules))}<//>`;
  };
  return htm`<fieldset>
    <legend>${say("form.play")}</legend>
    <div class="ticks">${[...presets.map(({ name }) => name), ...draft.ownRules].map(box)}</div>
    <div class="fields">
      <${NameField} label=${say("form.otherRules")} placeholder="salvo:shots=3" ...${input("otherRules")} />
      <${NumberField} label=${say("form.move")} ...${SECONDS} ...${input("move")} />
      <${NumberField} label=${say("form.game")} ...${SECONDS} required=${false} ...${input("game")} />
    </div>
    <p class="note">${say("form.gameIs")}</p>
    <${Tick} checked=${Boolean(draft.built_ins)} onInput=${() => edit({ built_ins: !draft.built_ins })}>
      ${say("form.builtIns")}
    <//>
  </fieldset>`;
}

/** @type {(props: Part) => View} */
function Ladder({ draft, edit }) {
  const mark = inputsOf(draft.above, (change) => edit({ above: Object.assign({}, draft.above, change) }));
  const marks = htm`<p class="note">${say("form.marksAre")}</p>
    <div class="fields">
      ${MARKS.map(
        (bot) => htm`<${NumberField} label=${say("form.above", bot)} ...${POINTS} required=${false} ...${mark(bot)} />`,
      )}
      <${NumberField} label=${say("form.closingGames")} min="2" max=${MOST_CLOSING_GAMES} required=${false}
        placeholder=${MOST_CLOSING_GAMES} ...${inputsOf(draft, edit)("closingGames")} />
    </div>`;
  return htm`<fieldset>
    <legend>${say("form.ladder")}</legend>
    <${Tick} checked=${draft.hasLadder} onInput=${() => edit({ hasLadder: !draft.hasLadder })}>
      ${say("form.hasLadder")}
    <//>
    ${draft.hasLadder && marks}
  </fieldset>`;
}

/**
 * `remove` is null for one that must stay. One that `isAdded` takes the keyboard.
 * @type {(props: Part & {presets: {name: string}[], zone: string, isFrozen: boolean, isAdded: boolean,
 *   remove: (() => void) | null}) => View}
 */
export function AssignmentFields({ draft, edit, presets, zone, isFrozen, isAdded, remove }) {
  const [input, [isOpen, setOpen]] = [inputsOf(draft, edit), useState(draft.isNew)];
  /** @type {(key: "opens" | "deadline", label: string) => View} */
  const time = (key, label) => {
    const at = draft[key];
    return htm`<${Field} label=${label} ...${MOMENT} ...${input(key)} disabled=${isFrozen}
      value=${typeof at === "number" ? localText(at, zone) : (at ?? "")} />`;
  };
  const onToggle = (/** @type {{target: HTMLDetailsElement}} */ { target }) => setOpen(target.open);
  return htm`<details class="assignment" open=${isOpen} onToggle=${onToggle}>
    <summary>${titleOf(draft) || say("assignment")}</summary>
    ${isFrozen && htm`<p class="note">${say("form.frozen")}</p>`}
    <div class="fields">
      <${NameField} label=${say("form.assignmentName")} required maxlength="40" readOnly=${!draft.isNew}
        inputRef=${isAdded ? takeFocus : null} ...${input("name")} />
      <${Field} label=${say("form.title")} maxlength="200" autocomplete="off" ...${input("title")} />
    </div>
    <div class="fields">${time("opens", say("form.opens"))}${time("deadline", say("deadline"))}</div>
    <fieldset disabled=${isFrozen}>
      <${Play} draft=${draft} edit=${edit} presets=${presets} />
      <${Checks} checks=${draft.checks} isFrozen=${isFrozen}
        edit=${(/** @type {CheckDraft[]} */ checks) => edit({ checks })} />
      <${Ladder} draft=${draft} edit=${edit} />
    </fieldset>
    ${remove && htm`<p><${Button} label=${say("form.removeAssignment")} onClick=${remove} /></p>`}
  </details>`;
}
