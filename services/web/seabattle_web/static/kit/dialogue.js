// A question that must be answered before an act which cannot be taken back, or which needs one more fact.

/** @import { Values } from "./forms.js" */
/** @import { View } from "./preact.js" */

import { say } from "../words.js";
import { Button, Form } from "./forms.js";
import "./phrases.js";
import { createContext, htm, useContext, useLayoutEffect, useRef, useState } from "./preact.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} [loses] What will be lost if she goes on.
 * @property {View} [fields]
 * @property {string} label Of the button that goes on.
 * @property {(values: Values) => unknown} act The dialogue stays open while this is refused.
 */

const Asking = createContext(/** @type {(question: Question) => void} */ (() => {}));

/** Gives the function that puts a question. */
export const useAsk = () => useContext(Asking);

/** @type {(props: Question & {closed: () => void}) => View} */
function Dialogue({ title, loses, fields, label, act, closed }) {
  const node = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => node.current?.showModal(), []);
  const close = () => node.current?.close();
  const goOn = async (/** @type {Values} */ values) => {
    await act(values);
    close();
  };
  // Without fields the keyboard starts here, so that a second Enter does no harm.
  const leave = htm`<${Button} label=${say("ask.leave")} autofocus=${!fields} onClick=${close} />`;
  return htm`<dialog ref=${node} aria-label=${title} onClose=${closed}>
    <${Form} label=${label} act=${goOn} beside=${leave}>
      <h2>${title}</h2>
      ${fields} ${loses && htm`<p class="note">${loses}</p>`}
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
