// The form with which the organiser signs in by her token, and the staff by name.

/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Session, SignInProps } from "../kit/session.js" */

import { NameField, PasswordField, Tick } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { htm, takeFocus, useState } from "../kit/preact.js";
import { loginIn, signIn } from "../kit/session.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";
import "./phrases.js";

/** @type {(session: Session | null) => boolean} */
export const isInCharge = (session) => Boolean(session?.organiser || session?.staff_of);

/** @type {(props: SignInProps) => View} */
export function SignIn({ entered }) {
  const [isStaff, setStaff] = useState(false);
  const enter = async (/** @type {Values} */ { username, password }) => {
    const [name, secret] = loginIn(password) ?? [username, password];
    const session = await signIn(name, secret).catch((error) => {
      throw error.status === 401 && !isStaff ? new Refusal(say("token.wrong")) : error;
    });
    if (!isInCharge(session)) throw new Refusal(say("token.student"));
    entered(session);
  };
  const roles = [false, true].map(
    (role) => htm`<${Tick} type="radio" name="role" checked=${role === isStaff} onInput=${() => setStaff(role)}>
      ${say(role ? "token.staff" : "token.organiser")}
    <//>`,
  );
  // The organiser's name is for a password manager.
  const name = isStaff
    ? htm`<${NameField} label=${say("token.name")} name="username" autocomplete="username" required />`
    : htm`<input name="username" autocomplete="username" defaultValue="organiser" hidden />`;
  const where = htm`<p class="note">${say("token.where")}</p><pre class="printout">seabattle organiser token</pre>`;
  return htm`<div class="sign-in">
    <${Form} label=${say("signIn.go")} act=${enter}>
      <p>${say("token.why")}</p>
      <fieldset aria-label=${say("token.role")}>${roles}</fieldset>
      ${name}
      <${PasswordField} label=${say(isStaff ? "signIn.password" : "token.label")} name="password"
        autocomplete="current-password" required inputRef=${takeFocus} />
    <//>
    ${isStaff ? htm`<p class="note">${say("token.fromOrganiser")}</p>` : where}
  </div>`;
}
