// One of an author's games in the debugger, or a list of them. The staff may open any account's.

/** @import { Played } from "../debugger/types.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */

import { rewriteAddress } from "../address.js";
import { get, path } from "../api.js";
import { debugAddress, gamesAddress } from "../debugger/addresses.js";
import { GameReplay } from "../debugger/replay.js";
import { html } from "../dom.js";
import { tournamentOf } from "../game/liveness.js";
import { Alert } from "../kit/forms.js";
import { Link } from "../kit/lists.js";
import { htm, useErrorBoundary, useLayoutEffect } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { SessionFrame, currentSession } from "../kit/session.js";
import { GameList } from "../my-bot/games.js";
import { SignIn } from "../my-bot/signing.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";

const PAGE = 50;
const SETTLE_MS = 300; // Browsers limit how often an address may change.

/**
 * A paused game's address names its move, so that she comes back to it from the editor.
 * @type {(props: {address: string}) => View}
 */
function KeptAddress({ address }) {
  useLayoutEffect(() => {
    const timer = setTimeout(() => rewriteAddress(address), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [address]);
  return null;
}

/** @type {(props: {bot: string, game: string, query: URLSearchParams}) => View} */
const OneGame = ({ bot, game, query }) => htm`<p class="actions">
    <a href=${gamesAddress(bot, { tournament: tournamentOf(game) })}>← ${say("debug.ofMatch")}</a>
    <${Link} to=${["games", game]}>${say("debug.public")}<//>
  </p>
  <${GameReplay} bot=${bot} game=${game} seq=${Number(query.get("seq")) || undefined} isAlone>
    ${(/** @type {Played} */ { playing, seq }) =>
      htm`<${KeptAddress} address=${debugAddress(bot, game, playing ? undefined : seq)} />`}
  <//>`;

/** @type {(props: {bot: string, query: URLSearchParams}) => View} */
function HerGames({ bot, query }) {
  const [tournament, ladder, lost, after] = ["tournament", "ladder", "lost", "after"].map((name) => query.get(name));
  /** @type {(words: string, only: string | null) => View} */
  const tab = (words, only) => htm`<a href=${gamesAddress(bot, { tournament, ladder, lost: only })}
    aria-current=${Boolean(only) === Boolean(lost) ? "true" : undefined}>${words}</a>`;
  return htm`<p class="actions">
      <${Link} to=${["my-bot", bot]}>← ${say("my-bot")}<//>
      ${tournament && htm`<${Link} to=${["tournaments", tournament]}>${tournament}<//>`}
      ${ladder && htm`<${Link} to=${["ladders", ladder]}>${ladder}<//>`}
    </p>
    <p class="actions tabs">${tab(say("debug.allGames"), null)}${tab(say("debug.losses"), "1")}</p>
    <${GameList} bot=${bot} among=${{ tournament, ladder, lost }} after=${after} limit=${PAGE} />`;
}

/** @type {(props: {session: Session, game?: string, query: URLSearchParams}) => View} */
function Inside({ session, game, query }) {
  const [error] = useErrorBoundary();
  const bot = query.get("bot") ?? session.name;
  if (error && (!(error instanceof Refusal) || error.status === 401)) throw error;
  if (error) return htm`<${Alert}>${error.message}<//>`;
  return htm`<${game ? OneGame : HerGames} bot=${bot} game=${game} query=${query} />`;
}

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function debugPage(main, { id, query, signal }) {
  // An address that names no game must not wait for one to begin.
  const exists = id && get(path("games", id, "events"), { limit: 1 }, signal);
  const [first] = await Promise.all([currentSession(signal), exists]);
  const title = say(id ? "debug.title" : "debug.games");
  if (!first) return main.append(html("h1", null, title), html("p", { role: "alert" }, say("signIn.onlyShows")));
  /** @param {Session | null} session */
  const heading = (session) => [title, htm`<small> ${query.get("bot") ?? session?.name}</small>`];
  const view = htm`<${SessionFrame}
    first=${first.name ? first : null}
    heading=${heading}
    SignIn=${SignIn}
    lapsed=${(/** @type {Refusal} */ refusal) => refusal.status === 401 && refusal.message}
  >${(/** @type {Session} */ session) => htm`<${Inside} session=${session} game=${id} query=${query} />`}<//>`;
  return showScreen(main, "debug", view, signal);
}
