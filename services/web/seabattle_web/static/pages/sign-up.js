// Where a student who has the organiser's link makes her own account.

/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */

import { HouseRules } from "../contest/house-rules.js";
import { Field, NameField, tidiedName } from "../kit/fields.js";
import { Alert, Form } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm, takeFocus, useState } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { currentSession, signIn } from "../kit/session.js";
import { botUrl } from "../organiser/addresses.js";
import { json, orNull, path, phraseFor } from "../requests.js";
import "../sign-up/phrases.js";
import { say } from "../words.js";

/** @typedef {{name: string, password: string, login: string | null, waiting: boolean}} Login */

/**
 * By the link's code, so that a change of language does not lose the only copy of a password.
 * @type {Map<string, Login>}
 */
const made = new Map();
// The next person at this browser must not find it by going back.
addEventListener("hashchange", () => made.clear());

/** @type {(login: Login) => View} */
function Welcome(login) {
  const facts = {
    "signIn.name": login.login ?? login.name,
    "signIn.password": login.password,
    ...(login.login && { "join.pseudonym": login.name }),
    "join.url": botUrl(login),
  };
  return htm`<div id="welcome">
    <h2 tabindex="-1" ref=${takeFocus}>${say(login.waiting ? "join.waits" : "join.done")}</h2>
    ${login.waiting && htm`<p>${say("join.waitsFor")}</p>`}
    <p>${say("join.keep")}</p>
    <dl>
      ${Object.entries(facts).map(([phrase, value]) => htm`<dt>${say(phrase)}</dt><dd><code>${value}</code></dd>`)}
    </dl>
    <a class="button main" href="#/write">${say(login.waiting ? "join.later" : "join.onward")} →</a>
  </div>`;
}

/** @type {(props: {code: string}) => View} */
function SignUp({ code }) {
  const [login, setLogin] = useState(made.get(code));
  const [link] = useLoad((signal) => json("GET", path("sign-up", code), { signal }).catch(orNull), [code]);
  const [session] = useLoad(currentSession);
  if (login) return htm`<${Welcome} ...${login} />`;
  if (link === undefined) return null;
  if (!link?.places) return htm`<${Alert}>${phraseFor({ code: link ? "no_places" : "wrong_link" })}<//>`;

  const join = async (/** @type {Values} */ values) => {
    const name = link.private_names ? values.name.trim() : tidiedName(values.name);
    /** @type {Login} */
    const given = await json("POST", path("sign-up", code), { body: { ...values, name } });
    made.set(code, given);
    if (!given.waiting) await signIn(given.name, given.password).catch(() => {}); // She can still do that herself.
    setLogin(given);
  };
  return htm`<${Form} class="sign-in" label=${say("join.go")} act=${join}>
    ${session?.person && htm`<p>${say("join.signedIn", session.person)} <a href="#/write">${say("join.onward")} →</a></p>`}
    ${(link.title || link.contest !== "main") && htm`<p>${say("join.contest", link.title || link.contest)}</p>`}
    ${link.approval && htm`<p class="approval">${say("join.needsApproval")}</p>`}
    <${NameField} label=${say(link.private_names ? "join.login" : "join.name")} name="name" required maxlength="200" />
    <p class="note">${say(link.private_names ? "join.loginIs" : "join.public")}</p>
    <${Field} label=${say("join.full_name")} name="full_name" required maxlength="200" autocomplete="name" />
    <${NameField} label=${say("join.roster_id")} name="roster_id" maxlength="200" />
    <${Field} label=${say("join.email")} name="email" type="email" maxlength="200" autocomplete="email" />
    <p class="note">${say("join.private")}</p>
    <${HouseRules} contest=${link.contest} />
  <//>`;
}

/** @type {(main: HTMLElement, visit: {id: string, signal: AbortSignal}) => Promise<void>} */
export function signUpPage(main, { id, signal }) {
  document.title = `${say("join.title")} · ${say("name")}`;
  return showScreen(main, "sign-up", htm`<h1>${say("join.title")}</h1><${SignUp} code=${id} />`, signal);
}
