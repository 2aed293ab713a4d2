// Where the organiser runs any contest, and the staff their own.

/** @import { Contest } from "../contest/types.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */

import { NotFound } from "../api.js";
import { isInUse, optionsOf, titleOf } from "../contest/naming.js";
import { html } from "../dom.js";
import { Select } from "../kit/fields.js";
import { usePoll } from "../kit/loading.js";
import { htm, useMemo } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { SessionFrame, currentSession } from "../kit/session.js";
import { load } from "../loading.js";
import { chooseContest, inAddress, sectionAddress, settleContest } from "../organiser/chosen.js";
import { Troubles } from "../organiser/doctor/troubles.js";
import { forgetPasswords, keepPasswordsFor } from "../organiser/passwords.js";
import "../organiser/phrases.js";
import { allContests } from "../organiser/requests.js";
import { SignIn, isInCharge } from "../organiser/signing.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";

// Each is the default export of organiser/NAME/section.js, and the phrase `organiser.NAME` is its title.
// It is given the chosen `contest`, `changed`, which loads that again, and `isOrganiser`, which is false for the staff.
const SECTIONS = ["contest", "students", "hand-ins", "similar", "tournaments", "jury", "gradebook", "staff", "history"];
const FOR_THE_ORGANISER = [...SECTIONS, "disk", "doctor"];
const [FIRST, NEW] = ["students", "new"];

/** @type {(props: {contests: Contest[], chosen: Contest, section: string, isOrganiser: boolean}) => View} */
function ContestChoice({ contests, chosen, section, isOrganiser }) {
  const offered = contests.filter((one) => (isOrganiser && isInUse(one)) || one === chosen);
  const open = (/** @type {any} */ { target }) => (location.hash = sectionAddress(section, { contest: target.value }));
  const make = isOrganiser && htm`<a href=${sectionAddress(NEW)}>+ ${say("organiser.new")}</a>`;
  if (offered.length === 1) return htm`<p id="chosen"><b>${say("contest")}: ${titleOf(chosen)}</b>${make}</p>`;
  return htm`<div id="chosen" class="fields">
    <${Select} label=${say("contest")} options=${optionsOf(offered)} value=${chosen.name} onChange=${open} />
    ${make}
  </div>`;
}

/** @type {(props: {session: Session, current: string, Shown: unknown}) => View} */
function Sections({ session, current, Shown }) {
  const name = useMemo(() => {
    keepPasswordsFor(session);
    return session.staff_of ? chooseContest(session.staff_of) : inAddress("contest");
  }, [session]);
  const [all, reload] = usePoll(async (signal) => {
    const [now, { contests }] = await Promise.all([currentSession(signal), allContests(signal)]);
    // A section may ask only for what is public, and would then not notice.
    if (JSON.stringify(now) !== JSON.stringify(session)) throw new Refusal(say("token.lapsed"), { status: 401 });
    return contests;
  });
  const contest = all?.find((one) => one.name === name);
  if (!contest) return null;
  if (current === NEW)
    return htm`<p><a href=${sectionAddress(FIRST)}>← ${titleOf(contest)}</a></p>
      ${session.organiser ? htm`<${Shown} />` : htm`<p>${say("organiser.onlyMakes")}</p>`}`;
  const links = (session.organiser ? FOR_THE_ORGANISER : SECTIONS).map(
    (one) =>
      htm`<a href=${sectionAddress(one)} aria-current=${one === current ? "page" : null}>
        ${say(`organiser.${one}`)}
      </a>`,
  );
  return htm`<${ContestChoice} contests=${all} chosen=${contest} section=${current}
      isOrganiser=${session.organiser} />
    <nav aria-label=${say("organiser")}>
      ${links}<a href=${`#/ladders?contest=${name}`}>${say("organiser.ladders")} →</a>
    </nav>
    ${session.organiser && current !== "doctor" && htm`<${Troubles} />`}
    <${Shown} contest=${contest} changed=${reload} isOrganiser=${session.organiser} />`;
}

/** @type {(main: HTMLElement, visit: {id?: string, signal: AbortSignal}) => Promise<void>} */
export async function organiserPage(main, { id, signal }) {
  const name = id || FIRST;
  if (![...FOR_THE_ORGANISER, NEW].includes(name)) throw new NotFound();
  document.title = [say(`organiser.${name}`), say("organiser"), say("name")].join(" · ");
  const [session, all, section] = await Promise.all([
    currentSession(signal),
    allContests(signal),
    load(`organiser/${name}/section.js`, name === "similar" ? [name] : []),
  ]);
  signal.throwIfAborted();
  if (!session)
    return main.append(html("h1", null, say("organiser")), html("p", { role: "alert" }, say("token.onlyShows")));
  settleContest(all);
  const inside = (/** @type {Session} */ now) =>
    htm`<${Sections} session=${now} current=${name} Shown=${section.default} />`;
  const view = htm`<${SessionFrame}
    first=${isInCharge(session) ? session : null}
    heading=${(/** @type {Session | null} */ now) => say(now?.staff_of ? "organiser.forStaff" : "organiser")}
    SignIn=${SignIn}
    lapsed=${(/** @type {Refusal} */ { status }) => [401, 403].includes(status) && say("token.lapsed")}
    signedOut=${forgetPasswords}
  >${inside}<//>`;
  return showScreen(main, "organiser", view, signal);
}
