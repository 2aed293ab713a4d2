// The author's form for signing in.

/** @import { View } from "../kit/preact.js" */
/** @import { SignInProps } from "../kit/session.js" */

import { NameField, PasswordField } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { htm, takeFocus } from "../kit/preact.js";
import { loginIn, signIn } from "../kit/session.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";
import "./phrases.js";

/**
 * A URL is taken apart at once, which hides its password, and gives a password manager the right two things.
 * @param {HTMLFormElement} form
 */
function splitUrl({ username, password }) {
  const found = loginIn(username.value) ?? loginIn(password.value);
  if (found) [username.value, password.value] = found;
}

/** @type {(props: SignInProps) => View} */
export function SignIn({ entered, isAgain }) {
  /** @type {(values: unknown, form: HTMLFormElement) => Promise<void>} */
  const enter = async (_, form) => {
    splitUrl(form);
    const blank = [form.username, form.password].find((one) => !one.value.trim());
    blank?.focus();
    if (blank) throw new Refusal(say("signIn.blank"));
    entered(await signIn(form.username.value, form.password.value));
  };
  /** @param {InputEvent & {currentTarget: HTMLFormElement}} event */
  const edited = ({ type, inputType, currentTarget }) =>
    (type === "change" || inputType?.startsWith("insertFrom")) && splitUrl(currentTarget);
  return htm`<div class="sign-in">
    <${Form} label=${say("signIn.go")} act=${enter} onInput=${edited} onChange=${edited}>
      <p>${say("signIn.why")}</p>
      <${NameField} label=${say("signIn.name")} name="username" autocomplete="username"
        inputRef=${isAgain ? takeFocus : null} />
      <${PasswordField} label=${say("signIn.password")} name="password" autocomplete="current-password" />
    <//>
    <p class="note">${say("signIn.words")} ${say("signIn.url")}</p>
    <p class="note">${say("signIn.organiser")}</p>
  </div>`;
}
