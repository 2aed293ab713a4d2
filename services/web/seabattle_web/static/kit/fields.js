// Labelled fields. Any other property goes to the control, and `defaultValue` is what it begins with.

/** @import { View } from "./preact.js" */

import { VERBATIM } from "../dom.js";
import { say, term } from "../words.js";
import { Button } from "./forms.js";
import "./phrases.js";
import { htm, useState } from "./preact.js";

/** @typedef {[value: string, text: string, disabled?: boolean] | string[]} Option */

const NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;

/** @type {(typed: string) => string} */
export const tidiedName = (typed) => typed.trim().toLowerCase().replace(/^@/, "");

/**
 * The name of an account or a ladder, as people type it. Null if it can be none.
 * @type {(typed: string) => string | null}
 */
export const nameIn = (typed) => NAME.exec(tidiedName(typed))?.[0] ?? null;

/**
 * `inputRef` is for the control, since a component's own `ref` is not passed on.
 * @type {(props: {label: string, inputRef?: unknown}) => View}
 */
export const Field = ({ label, inputRef, ...rest }) => htm`<label>${label}<input ref=${inputRef} ...${rest} /></label>`;

/**
 * For a name or a code, which a phone must not correct.
 * @type {(props: object) => View}
 */
export const NameField = (props) => htm`<${Field} autocomplete="off" ...${VERBATIM} ...${props} />`;

/**
 * Seven words are hard to type blind on a phone, so they can be shown.
 * @type {(props: object) => View}
 */
export function PasswordField(props) {
  const [isShown, setShown] = useState(false);
  return htm`<div class="password-field">
    <${NameField} type=${isShown ? "text" : "password"} ...${props} />
    <${Button} label=${say(isShown ? "password.hide" : "password.show")} onClick=${() => setShown(!isShown)} />
  </div>`;
}

/** @type {(props: object) => View} */
export const NumberField = (props) => htm`<${Field} type="number" required min="1" ...${props} />`;

/**
 * What is chosen stays so while it is offered. Otherwise the first is.
 * @type {(props: {label: string, options: Option[]}) => View}
 */
export const Select = ({ label, options, ...rest }) => htm`<label>
  ${label}
  <select ...${rest}>
    ${options.map(([value, text, off]) => htm`<option key=${value} value=${value} disabled=${off}>${text}</option>`)}
  </select>
</label>`;

/** @type {(props: {children: View}) => View} */
export const Tick = ({ children, ...rest }) =>
  htm`<label class="tick"><input type="checkbox" ...${rest} /><span>${children}</span></label>`;

/**
 * A box named `rules` for each preset, with the first ticked.
 * @type {(props: {presets: {name: string}[], children?: View}) => View}
 */
export const RulesField = ({ presets, children }) => htm`<fieldset>
  <legend>${say("rules")}</legend>
  <div class="ticks">
    ${presets.map(
      ({ name }, place) => htm`<${Tick} name="rules" value=${name} defaultChecked=${!place}>${term("rules", name)}<//>`,
    )}
  </div>
  ${children}
</fieldset>`;

/** @type {(form: HTMLFormElement) => string[]} */
export const rulesIn = (form) => new FormData(form).getAll("rules").map(String);
