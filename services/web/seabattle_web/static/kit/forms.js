// Forms and buttons that ask the arena for one thing at a time, and say why it was refused.
// No button is ever `disabled`, which would throw the keyboard off it.

/** @import { View } from "./preact.js" */

import { Refusal } from "../requests.js";
import { createContext, htm, useContext, useRef, useState } from "./preact.js";

/** @typedef {(why: string) => void} Refused */
/** @typedef {Record<string, string>} Values A form's fields, by name. An empty checkbox is left out. */

const NearestAlert = createContext(/** @type {Refused} */ (() => {}));

/**
 * Gives whether an act is under way, and a function that runs one unless another is.
 * @type {(refused: Refused) => [boolean, (act: () => unknown) => Promise<void>]}
 */
export function useAct(refused) {
  const [[isBusy, setBusy], running] = [useState(false), useRef(false)];
  /** @param {() => unknown} act */
  const run = async (act) => {
    if (running.current) return;
    setBusy((running.current = true));
    refused("");
    try {
      await act();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused(error.message);
    } finally {
      setBusy((running.current = false));
    }
  };
  return [isBusy, run];
}

/** @type {(form: HTMLFormElement) => Values} */
export const valuesOf = (form) => /** @type {Values} */ (Object.fromEntries(new FormData(form)));

/** @type {(props: {children?: View}) => View} */
export const Alert = ({ children, ...rest }) => htm`<p role="alert" ...${rest}>${children}</p>`;

/** @type {(props: {label: string}) => View} */
export const Button = ({ label, ...rest }) => htm`<button type="button" ...${rest}>${label}</button>`;

/**
 * A button with an act of its own. It stands in `Tools`, a `Row` or a `Form`, which shows its refusal.
 * @type {(props: {label: string, act: (button: HTMLElement) => unknown}) => View}
 */
export function Action({ act, ...rest }) {
  const [isBusy, run] = useAct(useContext(NearestAlert));
  const onClick = (/** @type {{currentTarget: HTMLElement}} */ { currentTarget }) => run(() => act(currentTarget));
  return htm`<${Button} aria-disabled=${isBusy} onClick=${onClick} ...${rest} />`;
}

/**
 * A line of buttons. `of` names what they act on, for a screen reader.
 * @type {(props: {of?: string, children: View}) => View}
 */
export function Tools({ of, children }) {
  const [why, refused] = useState("");
  return htm`<${NearestAlert.Provider} value=${refused}>
    <div class="tools" role=${of && "group"} aria-label=${of}>${children}</div>
    <${Alert}>${why}<//>
  <//>`;
}

/**
 * A form whose main button has this label. Its fields keep their own values, and `act` is given them.
 * @type {(props: {label: string, act: (values: Values, form: HTMLFormElement) => unknown, beside?: View,
 *   children: View}) => View}
 */
export function Form({ label, act, beside, children, ...rest }) {
  const [why, refused] = useState("");
  const [isBusy, run] = useAct(refused);
  /** @param {SubmitEvent} event */
  const onSubmit = (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    return run(() => act(valuesOf(form), form));
  };
  // The browser cannot point at a wrong field that is folded away.
  const unfold = (/** @type {{target: Element}} */ { target }) => target.closest("details")?.setAttribute("open", "");
  return htm`<form method="post" onSubmit=${onSubmit} onInvalidCapture=${unfold} ...${rest}>
    <${NearestAlert.Provider} value=${refused}>
      ${children}
      <div class="tools"><button class="main" aria-disabled=${isBusy}>${label}</button>${beside}</div>
    <//>
    <${Alert}>${why}<//>
  </form>`;
}
