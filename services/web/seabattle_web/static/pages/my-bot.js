// Where an author hands in her bot, from signing in to signing out. The staff may open any account of their contest.

/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */
/** @import { Desk as Due } from "../my-bot/types.js" */

import { POLL_MS } from "../api.js";
import { html } from "../dom.js";
import { Alert } from "../kit/forms.js";
import { Link } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useErrorBoundary, useState } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { SessionFrame, currentSession } from "../kit/session.js";
import { load } from "../loading.js";
import { AccountChoice } from "../my-bot/accounts.js";
import { Desk } from "../my-bot/desk.js";
import { OfferDetails } from "../my-bot/offer.js";
import { currentOffer } from "../my-bot/requests.js";
import { SignIn } from "../my-bot/signing.js";
import { Refusal, refusalOf } from "../requests.js";
import { say } from "../words.js";

/** @type {(session: Session | null, id?: string) => string | null} */
const botOf = (session, id) => session && (id || (session.person && session.name));

/**
 * An account's desk, or why there is none. `moved` is given her session if her team changes under her.
 * @type {(props: {bot: string, session: Session, isDue: (due: Due | null) => void,
 *   moved: (now: Session) => void}) => View}
 */
function Account({ bot, session, isDue, moved }) {
  const [[error], [team, isIn]] = [useErrorBoundary(), useState(session.name)];
  const isInDoubt = session.person && (error?.code === "not_yours" || (team ?? session.person) !== session.name);
  const check = async (/** @type {AbortSignal} */ signal) => {
    const now = isInDoubt && (await currentSession(signal));
    if (now && !now.name) throw refusalOf({ status: 401 });
    if (now && now.name !== session.name) moved(now);
    return isInDoubt;
  };
  const [isChecked] = useLoad(check, [isInDoubt]);
  if (!error) return htm`<${Desk} account=${bot} session=${session} isDue=${isDue} isIn=${isIn} />`;
  if (!(error instanceof Refusal) || error.status === 401) throw error;
  if (isInDoubt && !isChecked) return null;
  const { message } = error.status === 404 ? refusalOf({ code: "no_account", values: { name: bot } }) : error;
  const own = session.person && bot !== session.name && htm`<${Link} to=${["my-bot"]}>${say("my-bot")} →<//>`;
  return htm`<${Alert}>${message}<//>${own}`;
}

/** @type {(props: {session: Session, id?: string, changed: (now: Session) => void, isDue: unknown}) => View} */
function Inside({ session, id, changed, isDue }) {
  const [news, setNews] = useState("");
  const bot = botOf(session, id);
  const moved = (/** @type {Session} */ now) => {
    if (id === session.name) return location.replace("#/my-bot");
    if (now.person === session.person)
      setNews(session.name === session.person ? say("ownTeam.joined") : say("ownTeam.left", session.name));
    changed(now);
  };
  return htm`${!session.person && htm`<${AccountChoice} opened=${bot} />`}
    <p id="moved" role="status">${news}</p>
    ${bot && htm`<${Account} key=${session.name} bot=${bot} session=${session} isDue=${isDue} moved=${moved} />`}`;
}

/**
 * With `PasswordChange`, an author gets that in the place of her desk.
 * @type {(props: {first: Session, id?: string, PasswordChange?: unknown}) => View}
 */
function MyBot({ first, id, PasswordChange }) {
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
    return [say("my-bot"), whose && htm`<small> ${whose}</small>`];
  };
  /** @type {(session: Session, changed: (now: Session) => void) => View} */
  const inside = (session, changed) =>
    PasswordChange && session.person
      ? htm`<${PasswordChange} person=${session.person} />`
      : htm`<${Inside} session=${session} id=${id} changed=${changed} isDue=${setDue} />`;
  return htm`<${SessionFrame}
      first=${first.name ? first : null}
      heading=${heading}
      SignIn=${SignIn}
      lapsed=${(/** @type {Refusal} */ refusal) => refusal.status === 401 && refusal.message}
      notice=${htm`<${Alert}>${offer?.problem && say("offer.problem", offer.problem)}<//>`}
    >${inside}<//>
    ${!PasswordChange && htm`<${OfferDetails} offer=${offer} />`}`;
}

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function myBotPage(main, { id, query, signal }) {
  const more = query.has("password") ? await load("my-bot/password.js") : {};
  const first = await currentSession(signal);
  if (first) return showScreen(main, "my-bot", htm`<${MyBot} first=${first} id=${id} ...${more} />`, signal);
  main.append(html("h1", null, say("my-bot")), html("p", { role: "alert" }, say("signIn.onlyShows")));
}
