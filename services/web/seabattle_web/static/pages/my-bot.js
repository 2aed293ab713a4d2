// Where an author hands in her bot, from signing in to signing out. The organiser may open any account.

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
import { AccountChoice } from "../my-bot/accounts.js";
import { Desk } from "../my-bot/desk.js";
import { OfferDetails } from "../my-bot/offer.js";
import { currentOffer } from "../my-bot/requests.js";
import { SignIn } from "../my-bot/signing.js";
import { Refusal, refusalOf } from "../requests.js";
import { say } from "../words.js";

/**
 * An account's desk, or why there is none.
 * @type {(props: {bot: string, session: Session, isDue: (due: Due | null) => void}) => View}
 */
function Account({ bot, session, isDue }) {
  const [error] = useErrorBoundary();
  if (!error) return htm`<${Desk} bot=${bot} byOrganiser=${session.organiser} isDue=${isDue} />`;
  if (!(error instanceof Refusal) || error.status === 401) throw error;
  const { message } = error.status === 404 ? refusalOf({ code: "no_account", values: { name: bot } }) : error;
  const own = !session.organiser && bot !== session.name && htm`<${Link} to=${["my-bot"]}>${say("my-bot")} →<//>`;
  return htm`<${Alert}>${message}<//>${own}`;
}

/** @type {(props: {first: Session, id?: string}) => View} */
function MyBot({ first, id }) {
  const [due, setDue] = useState(/** @type {Due | null} */ (null));
  // Only a problem is looked at again, since workers that are starting have one.
  const [offer] = useLoad(
    (signal) => currentOffer(due?.contest, signal),
    [due?.contest, due?.assignment],
    ({ problem }) => (problem ? POLL_MS : null),
  );
  /** @param {Session | null} session */
  const botOf = (session) => session && (id || (session.organiser ? null : session.name));
  /** @param {Session | null} session */
  const heading = (session) => [say("my-bot"), botOf(session) && htm`<small> ${botOf(session)}</small>`];
  /** @param {Session} session */
  const inside = (session) => htm`${session.organiser && htm`<${AccountChoice} />`}
    ${botOf(session) && htm`<${Account} bot=${botOf(session)} session=${session} isDue=${setDue} />`}`;
  return htm`<${SessionFrame}
      first=${first.name ? first : null}
      heading=${heading}
      SignIn=${SignIn}
      lapsed=${(/** @type {Refusal} */ refusal) => refusal.status === 401 && refusal.message}
      notice=${htm`<${Alert}>${offer?.problem && say("offer.problem", offer.problem)}<//>`}
    >${inside}<//>
    <${OfferDetails} offer=${offer} />`;
}

/** @type {(main: HTMLElement, visit: {id?: string, signal: AbortSignal}) => Promise<void>} */
export async function myBotPage(main, { id, signal }) {
  const first = await currentSession(signal);
  if (first) return showScreen(main, "my-bot", htm`<${MyBot} first=${first} id=${id} />`, signal);
  main.append(html("h1", null, say("my-bot")), html("p", { role: "alert" }, say("signIn.onlyShows")));
}
