// Where the organiser runs a contest, once she has signed in with her token.

/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { SignInProps } from "../kit/session.js" */

import { NotFound } from "../api.js";
import { html } from "../dom.js";
import { Field } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { usePoll } from "../kit/loading.js";
import { htm, takeFocus } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { SessionFrame, currentSession, loginIn, signIn } from "../kit/session.js";
import { load } from "../loading.js";
import { forgetPasswords } from "../organiser/passwords.js";
import "../organiser/phrases.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";

// Each is the default export of organiser/NAME/section.js, and the phrase `organiser.NAME` is its title.
const SECTIONS = ["students", "hand-ins", "tournaments", "gradebook"];

/** @type {(props: SignInProps) => View} */
function TokenForm({ entered }) {
  const enter = async (/** @type {Values} */ { username, password }) => {
    const session = await signIn(username, loginIn(password)?.[1] ?? password).catch((error) =>
      error.status === 401 ? null : Promise.reject(error),
    );
    if (!session?.organiser) throw new Refusal(say("token.wrong"));
    entered(session);
  };
  // The name is for a password manager.
  return htm`<div class="sign-in">
    <${Form} label=${say("signIn.go")} act=${enter}>
      <input name="username" autocomplete="username" defaultValue="organiser" hidden />
      <p>${say("token.why")}</p>
      <${Field} label=${say("token.label")} name="password" type="password" autocomplete="current-password" required
        inputRef=${takeFocus} />
    <//>
    <p class="note">${say("token.where")}</p>
    <pre class="printout">seabattle organiser token</pre>
  </div>`;
}

/** @type {(props: {current: string, children: View}) => View} */
function Sections({ current, children }) {
  // A section may ask only for what is public, and would then not notice.
  usePoll(async (signal) => {
    if (!(await currentSession(signal))?.organiser) throw new Refusal(say("token.lapsed"), { status: 401 });
  });
  const links = SECTIONS.map(
    (name) =>
      htm`<a href=${`#/organiser/${name}`} aria-current=${name === current ? "page" : null}>
        ${say(`organiser.${name}`)}
      </a>`,
  );
  return htm`<nav aria-label=${say("organiser")}>${links}<a href="#/ladders">${say("organiser.ladders")} →</a></nav>
    ${children}`;
}

/** @type {(main: HTMLElement, visit: {id?: string, signal: AbortSignal}) => Promise<void>} */
export async function organiserPage(main, { id, signal }) {
  const name = id || SECTIONS[0];
  if (!SECTIONS.includes(name)) throw new NotFound();
  document.title = [say(`organiser.${name}`), say("organiser"), say("name")].join(" · ");
  const [session, section] = await Promise.all([currentSession(signal), load(`organiser/${name}/section.js`)]);
  signal.throwIfAborted();
  if (!session)
    return main.append(html("h1", null, say("organiser")), html("p", { role: "alert" }, say("token.onlyShows")));
  const view = htm`<${SessionFrame}
    first=${session.organiser ? session : null}
    heading=${() => say("organiser")}
    SignIn=${TokenForm}
    lapsed=${(/** @type {Refusal} */ { status }) => [401, 403].includes(status) && say("token.lapsed")}
    signedOut=${forgetPasswords}
  >${() => htm`<${Sections} current=${name}><${section.default} /><//>`}<//>`;
  return showScreen(main, "organiser", view, signal);
}
