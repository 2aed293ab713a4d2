// Where an author changes her password. She has the new one before it takes effect, so no lost answer locks her out.
// Nothing is polled beside it, since her session is void from the change until its answer comes.

/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */

import { PasswordField } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { Link, Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, takeFocus, useState } from "../kit/preact.js";
import { signIn } from "../kit/session.js";
import { botUrl } from "../organiser/addresses.js";
import { Refusal, json, orRefusal, path, request } from "../requests.js";
import { say } from "../words.js";
import "./phrases.js";

/** @typedef {{password: string, isInForce?: boolean}} Change */

/**
 * By person, so that the password which she has written down outlasts a change of language or a new sign-in.
 * @type {Map<string, Change>}
 */
const changes = new Map();
// The next person at this browser must not find it by going back.
addEventListener("hashchange", () => changes.clear());

/** @type {(person: string, signal: AbortSignal) => Promise<Change>} */
async function changeFor(person, signal) {
  const change = changes.get(person) ?? (await json("GET", path("passwords", "suggestion"), { signal }));
  changes.set(person, change);
  return change;
}

/**
 * As the arena reads it, which forgives spaces and capitals.
 * @type {(typed: string) => string | undefined}
 */
const asDrawn = (typed) => typed.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-");

/**
 * A try whose answer was lost has ended her session, so a refusal proves nothing. Signing in with the new one does.
 * @type {(person: string, present: string, password: string) => Promise<void>}
 */
async function putInForce(person, present, password) {
  const body = { present, new: password };
  const refusal = await request("PUT", path("password"), { body }).catch(orRefusal);
  if (!(refusal instanceof Refusal)) return;
  const proof = await signIn(person, password).catch(orRefusal);
  if (!(proof instanceof Refusal)) return;
  if (proof.code !== "wrong_password" || refusal.status >= 500) throw new Refusal(say("change.unsure"));
  throw refusal.status === 401 ? refusal : new Refusal(`${refusal.message} ${say("change.notMade")}`);
}

/** @type {(props: {person: string, password: string}) => View} */
const Changed = ({ person, password }) => htm`<section id="password">
  <h2 tabindex="-1" ref=${takeFocus}>${say("change.done")}</h2>
  <p><code class="secret">${password}</code></p>
  <p>${say("change.oldIsVoid")}</p>
  <p><code>${botUrl({ name: person, password })}</code></p>
  <${Link} class="button main" to=${["my-bot"]}>${say("my-bot")} →<//>
</section>`;

/** @type {(props: {person: string}) => View} */
export function PasswordChange({ person }) {
  const [change, reload] = useLoad((signal) => changeFor(person, signal), [person]);
  const [lapse, lapsed] = useState(/** @type {Refusal | null} */ (null));
  if (lapse) throw lapse;
  if (!change) return null;
  const { password, isInForce } = change;
  if (isInForce) return htm`<${Changed} person=${person} password=${password} />`;

  /** @type {(values: Values, form: HTMLFormElement) => Promise<void>} */
  const act = async ({ present, fresh }, form) => {
    if (asDrawn(fresh) !== password) throw new Refusal(say("change.differs"));
    form.fresh.value = password; // A password manager saves what is in the field.
    try {
      await putInForce(person, present, password);
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) return lapsed(error);
      throw error;
    }
    changes.set(person, { password, isInForce: true });
    await reload();
  };
  const leave = htm`<${Link} to=${["my-bot"]}>${say("ask.leave")}<//>`;
  // The name is for a password manager.
  return htm`<${Section} id="password" class="sign-in" title=${say("own.password")}>
    <${Form} label=${say("change.go")} act=${act} beside=${leave}>
      <input name="username" autocomplete="username" defaultValue=${person} hidden />
      <p>${say("change.drawn")}</p>
      <p><code class="secret">${password}</code></p>
      <p>${say("change.keep")}</p>
      <${PasswordField} label=${say("change.present")} name="present" autocomplete="current-password" required />
      <${PasswordField} label=${say("change.new")} name="fresh" autocomplete="new-password" required />
      <p class="note">${say("change.ends")}</p>
    <//>
  <//>`;
}
