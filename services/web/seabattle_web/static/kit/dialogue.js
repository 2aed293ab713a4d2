// A question that must be answered before an act which cannot be taken back, or which needs one more fact.

/** @import { Values } from "./forms.js" */
/** @import { View } from "./preact.js" */

import { say } from "../words.js";
import { Field } from "./fields.js";
import { Button, Form, valuesOf } from "./forms.js";
import "./phrases.js";
import { createContext, htm, useContext, useLayoutEffect, useRef, useState } from "./preact.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string | string[]} [loses] What will be lost if she goes on.
 * @property {View | ((values: Values) => View)} [fields] A function is given what has been typed in them.
 * @property {boolean} [isGrave] The keyboard starts on the way out, as it does where there are no fields.
 * @property {string} label Of the button that goes on.
 * @property {(values: Values) => unknown} act The dialogue stays open while this is refused.
 */

const Asking = createContext(/** @type {(question: Question) => void} */ (() => {}));

/** Gives the function that puts a question. */
export const useAsk = () => useContext(Asking);

/** @type {(props: {lines: unknown[]}) => View} */
export const Losses = ({ lines, ...rest }) =>
  htm`<div class="losses" ...${rest}>${lines.filter(Boolean).map((line) => htm`<p>${line}</p>`)}</div>`;

const REASON_CHARACTERS = 1000;

/**
 * It goes with an act that the contest's history keeps.
 * @type {(props: {required?: boolean}) => View}
 */
export const ReasonField = (props) => htm`<${Field} label=${say(props.required ? "ask.reasonNeeded" : "ask.reason")}
    name="reason" autocomplete="off" maxlength=${REASON_CHARACTERS} ...${props} />
  <p class="note">${say("ask.reasonIs")}</p>`;

/**
 * Gives the `ref` for a dialog element, which then opens, and the function that closes it. The browser gives the
 * keyboard back to where it was.
 * @type {() => [{current: HTMLDialogElement | null}, () => void]}
 */
export function useModal() {
  const node = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => node.current?.showModal(), []);
  return [node, () => node.current?.close()];
}

/** @type {(props: Question & {closed: () => void}) => View} */
function Dialogue({ title, loses, fields, isGrave = !fields, label, act, closed }) {
  const [node, close] = useModal();
  const [typed, setTyped] = useState(/** @type {Values} */ ({}));
  // After each drawing too, since one field may fill in another.
  const read = () => {
    const now = valuesOf(/** @type {HTMLFormElement} */ (node.current?.firstElementChild));
    if (typeof fields === "function" && JSON.stringify(now) !== JSON.stringify(typed)) setTyped(now);
  };
  useLayoutEffect(read);
  const goOn = async (/** @type {Values} */ values) => {
    await act(values);
    close();
  };
  // The keyboard starts here, so that a second Enter does no harm.
  const leave = htm`<${Button} label=${say("ask.leave")} autofocus=${isGrave} onClick=${close} />`;
  return htm`<dialog ref=${node} aria-label=${title} onClose=${closed}>
    <${Form} label=${label} act=${goOn} beside=${leave} onInput=${read}>
      <h2>${title}</h2>
      ${typeof fields === "function" ? fields(typed) : fields} ${loses && htm`<${Losses} lines=${[loses].flat()} />`}
    <//>
  </dialog>`;
}

/**
 * Shows the questions of the components inside it, which go when it does.
 * @type {(props: {children: View}) => View}
 */
export function Dialogues({ children }) {
  const [question, ask] = useState(/** @type {Question | null} */ (null));
  const closed = () => ask((now) => (now === question ? null : now));
  return htm`<${Asking.Provider} value=${ask}>${children}<//>
    ${question && htm`<${Dialogue} key=${question} ...${question} closed=${closed} />`}`;
}
