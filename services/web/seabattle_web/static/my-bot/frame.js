// An author's screen, from signing in to signing out. The staff may open any account of their contest.

/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */
/** @import { Desk as Due, Offer } from "./types.js" */

import { POLL_MS } from "../api.js";
import { html } from "../dom.js";
import { Alert } from "../kit/forms.js";
import { Link } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useErrorBoundary, useState } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { SessionFrame, currentSession } from "../kit/session.js";
import { Refusal, refusalOf } from "../requests.js";
import { say } from "../words.js";
import { AccountChoice } from "./accounts.js";
import { OfferDetails } from "./offer.js";
import { currentOffer } from "./requests.js";
import { SignIn } from "./signing.js";

/**
 * @typedef {object} Screen
 * @property {string} kind Its address, and its title's phrase.
 * @property {(props: any) => View} Desk What it shows of an account. It is given the `Opened`.
 * @property {string} [id] The account that the address names.
 * @property {(props: {person: string}) => View} [PasswordChange] An author gets this in the place of her desk.
 */

/**
 * @typedef {object} Opened
 * @property {string} account
 * @property {Session} session
 * @property {Offer} [offer]
 * @property {(desk: Due | null) => void} isDue To be told which assignment she is at.
 * @property {(team: string | null) => void} isIn To be told which team she is in.
 */

/** @type {(session: Session | null, id?: string) => string | null} */
const botOf = (session, id) => session && (id || (session.person && session.name));

/**
 * An account's desk, or why there is none. `moved` is given her session if her team changes under her.
 * @type {(props: {screen: Screen, bot: string, session: Session, moved: (now: Session) => void}) => View}
 */
function Account({ screen: { kind, Desk }, bot, session, moved, ...rest }) {
  const [[error], [team, isIn]] = [useErrorBoundary(), useState(session.name)];
  const isInDoubt = session.person && (error?.code === "not_yours" || (team ?? session.person) !== session.name);
  const check = async (/** @type {AbortSignal} */ signal) => {
    const now = isInDoubt && (await currentSession(signal));
    if (now && !now.name) throw refusalOf({ status: 401 });
    if (now && now.name !== session.name) moved(now);
    return isInDoubt;
  };
  const [isChecked] = useLoad(check, [isInDoubt]);
  if (!error) return htm`<${Desk} account=${bot} session=${session} isIn=${isIn} ...${rest} />`;
  if (!(error instanceof Refusal) || error.status === 401) throw error;
  if (isInDoubt && !isChecked) return null;
  const { message } = error.status === 404 ? refusalOf({ code: "no_account", values: { name: bot } }) : error;
  const own = session.person && bot !== session.name && htm`<${Link} to=${[kind]}>${say(kind)} →<//>`;
  return htm`<${Alert}>${message}<//>${own}`;
}

/** @type {(props: {screen: Screen, session: Session, changed: (now: Session) => void}) => View} */
function Inside({ changed, ...rest }) {
  const [{ kind, id }, session] = [rest.screen, rest.session];
  const [news, setNews] = useState("");
  const bot = botOf(session, id);
  const moved = (/** @type {Session} */ now) => {
    if (id === session.name) return location.replace(`#/${kind}`);
    if (now.person === session.person)
      setNews(session.name === session.person ? say("ownTeam.joined") : say("ownTeam.left", session.name));
    changed(now);
  };
  return htm`${!session.person && htm`<${AccountChoice} kind=${kind} opened=${bot} />`}
    <p id="moved" role="status">${news}</p>
    ${bot && htm`<${Account} key=${session.name} bot=${bot} moved=${moved} ...${rest} />`}`;
}

/** @type {(props: {first: Session, screen: Screen}) => View} */
function Frame({ first, screen }) {
  const { kind, id, PasswordChange } = screen;
  const [due, setDue] = useState(/** @type {Due | null} */ (null));
  // Only a problem is looked at again, since workers that are starting have one.
  const [offer] = useLoad(
    (signal) => currentOffer(due?.contest, signal),
    [due?.contest, due?.assignment],
    ({ problem }) => (problem ? POLL_MS : null),
  );
  /** @param {Session | null} session */
  const heading = (session) => {
    // A password is her own, and never her team's.
    const whose = (PasswordChange && session?.person) || botOf(session, id);
    return [say(kind), whose && htm`<small> ${whose}</small>`];
  };
  /** @type {(session: Session, changed: (now: Session) => void) => View} */
  const inside = (session, changed) =>
    PasswordChange && session.person
      ? htm`<${PasswordChange} person=${session.person} />`
      : htm`<${Inside} screen=${screen} session=${session} changed=${changed} isDue=${setDue} offer=${offer} />`;
  return htm`<${SessionFrame}
      first=${first.name ? first : null}
      heading=${heading}
      SignIn=${SignIn}
      lapsed=${(/** @type {Refusal} */ refusal) => refusal.status === 401 && refusal.message}
      notice=${htm`<${Alert}>${offer?.problem && say("offer.problem", offer.problem)}<//>`}
    >${inside}<//>
    ${!PasswordChange && htm`<${OfferDetails} offer=${offer} />`}`;
}

/** @type {(main: HTMLElement, screen: Screen, signal: AbortSignal) => Promise<void>} */
export async function showToAuthor(main, screen, signal) {
  const first = await currentSession(signal);
  if (first) return showScreen(main, screen.kind, htm`<${Frame} first=${first} screen=${screen} />`, signal);
  main.append(html("h1", null, say(screen.kind)), html("p", { role: "alert" }, say("signIn.onlyShows")));
}
