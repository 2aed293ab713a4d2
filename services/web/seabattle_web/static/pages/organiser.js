// Where the organiser runs a contest, once she has signed in with her token.

/** @import { Contest } from "../contest/types.js" */
/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { SignInProps } from "../kit/session.js" */

import { NotFound } from "../api.js";
import { isInUse, optionsOf, titleOf } from "../contest/naming.js";
import { html } from "../dom.js";
import { Field, Select } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { usePoll } from "../kit/loading.js";
import { htm, takeFocus } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { SessionFrame, currentSession, loginIn, signIn } from "../kit/session.js";
import { load } from "../loading.js";
import { sectionAddress, settleContest } from "../organiser/chosen.js";
import { forgetPasswords } from "../organiser/passwords.js";
import "../organiser/phrases.js";
import { allContests } from "../organiser/requests.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";

// Each is the default export of organiser/NAME/section.js, and the phrase `organiser.NAME` is its title.
// It is given the chosen `contest`, and `changed`, which loads that again.
const SECTIONS = ["contest", "students", "hand-ins", "tournaments", "jury", "gradebook", "history"];
const [FIRST, NEW] = ["students", "new"];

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

/** @type {(props: {contests: Contest[], chosen: Contest, section: string}) => View} */
function ContestChoice({ contests, chosen, section }) {
  const offered = contests.filter((one) => isInUse(one) || one === chosen);
  const open = (/** @type {any} */ { target }) => (location.hash = sectionAddress(section, { contest: target.value }));
  const make = htm`<a href=${sectionAddress(NEW)}>+ ${say("organiser.new")}</a>`;
  if (offered.length === 1) return htm`<p id="chosen"><b>${say("contest")}: ${titleOf(chosen)}</b>${make}</p>`;
  return htm`<div id="chosen" class="fields">
    <${Select} label=${say("contest")} options=${optionsOf(offered)} value=${chosen.name} onChange=${open} />
    ${make}
  </div>`;
}

/** @type {(props: {current: string, name: string, Shown: unknown}) => View} */
function Sections({ current, name, Shown }) {
  const [all, reload] = usePoll(async (signal) => {
    const [session, { contests }] = await Promise.all([currentSession(signal), allContests(signal)]);
    // A section may ask only for what is public, and would then not notice.
    if (!session?.organiser) throw new Refusal(say("token.lapsed"), { status: 401 });
    return contests;
  });
  const contest = all?.find((one) => one.name === name);
  if (!contest) return null;
  if (current === NEW) return htm`<p><a href=${sectionAddress(FIRST)}>← ${titleOf(contest)}</a></p><${Shown} />`;
  const links = SECTIONS.map(
    (one) =>
      htm`<a href=${sectionAddress(one)} aria-current=${one === current ? "page" : null}>
        ${say(`organiser.${one}`)}
      </a>`,
  );
  return htm`<${ContestChoice} contests=${all} chosen=${contest} section=${current} />
    <nav aria-label=${say("organiser")}>
      ${links}<a href=${`#/ladders?contest=${name}`}>${say("organiser.ladders")} →</a>
    </nav>
    <${Shown} contest=${contest} changed=${reload} />`;
}

/** @type {(main: HTMLElement, visit: {id?: string, signal: AbortSignal}) => Promise<void>} */
export async function organiserPage(main, { id, signal }) {
  const name = id || FIRST;
  if (![...SECTIONS, NEW].includes(name)) throw new NotFound();
  document.title = [say(`organiser.${name}`), say("organiser"), say("name")].join(" · ");
  const [session, all, section] = await Promise.all([
    currentSession(signal),
    allContests(signal),
    load(`organiser/${name}/section.js`),
  ]);
  signal.throwIfAborted();
  if (!session)
    return main.append(html("h1", null, say("organiser")), html("p", { role: "alert" }, say("token.onlyShows")));
  const contest = settleContest(all);
  const view = htm`<${SessionFrame}
    first=${session.organiser ? session : null}
    heading=${() => say("organiser")}
    SignIn=${TokenForm}
    lapsed=${(/** @type {Refusal} */ { status }) => [401, 403].includes(status) && say("token.lapsed")}
    signedOut=${forgetPasswords}
  >${() => htm`<${Sections} current=${name} name=${contest.name} Shown=${section.default} />`}<//>`;
  return showScreen(main, "organiser", view, signal);
}
