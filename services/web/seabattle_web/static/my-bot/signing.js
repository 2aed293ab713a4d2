// The form for signing in.

/** @import { Session } from "./types.js" */

import { html } from "../dom.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";
import { VERBATIM, askingForm, field, input, note } from "./forms.js";
import { signIn } from "./requests.js";

// `new URL` will not do: the text may have quotes or a variable's name around it, and browsers differ on amqp://.
const IN_URL = /[a-z]:\/\/(?:bot\.)?([^\s:/@]+):(\S+)@/i;

/** @type {(text: string) => string} */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The name and the password, if the text has a URL with those.
 * @type {(text: string) => string[] | undefined}
 */
export const loginIn = (text) => IN_URL.exec(text)?.slice(1).map(unescaped);

/**
 * Shows the form until somebody has signed in.
 * @type {(node: HTMLElement, notice: string, signal: AbortSignal) => Promise<Session>}
 */
export function awaitSignIn(node, notice, signal) {
  const name = input({ name: "username", autocomplete: "username", ...VERBATIM });
  const password = input({ name: "password", type: "password", autocomplete: "current-password" });
  // A URL is taken apart at once, which hides its password, and gives a password manager the right two things.
  const splitUrl = () => {
    const found = loginIn(name.value) ?? loginIn(password.value);
    if (found) [name.value, password.value] = found;
  };

  return new Promise((resolve) => {
    const enter = async () => {
      splitUrl();
      const blank = [name, password].find((one) => !one.value.trim());
      blank?.focus();
      if (blank) throw new Refusal(422, say("signIn.blank"));
      resolve(await signIn(name.value, password.value, signal));
    };
    const members = [
      html("p", null, say("signIn.why")),
      field("signIn.name", name),
      field("signIn.password", password),
    ];
    const form = Object.assign(askingForm("signIn.go", enter, members), { className: "sign-in", onchange: splitUrl });
    form.addEventListener(
      "input",
      (event) => /** @type {InputEvent} */ (event).inputType?.startsWith("insertFrom") && splitUrl(),
    );
    form.querySelector("[role=alert]")?.append(notice);
    form.append(note("signIn.url"), note("signIn.organiser"));
    node.replaceChildren(form);
  });
}
