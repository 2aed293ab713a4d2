// An account's games, each of which leads to the debugger and to what its bot printed.

/** @import { Among } from "../debugger/addresses.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Game } from "./types.js" */

import { get, path } from "../api.js";
import { debugAddress, gamesAddress } from "../debugger/addresses.js";
import { Link, Printout, Row, Rows, Section, dotted } from "../kit/lists.js";
import { useLoad, usePoll } from "../kit/loading.js";
import { htm, useRef } from "../kit/preact.js";
import { Refusal, orRefusal } from "../requests.js";
import { eachCause, moment, reasonOf, say, term } from "../words.js";
import { BUILT_INS } from "./naming.js";
import { logOf } from "./requests.js";

const GAMES = 10;

/** @type {(props: {bot: string, game: string}) => View} */
export function GameLog({ bot, game }) {
  const [log] = useLoad((signal) => logOf(bot, game, signal).catch(orRefusal), [bot, game]);
  if (log instanceof Refusal) return htm`<p class="note">${log.message}</p>`;
  return log === "" ? htm`<p class="note">${say("games.noLog")}</p>` : htm`<${Printout} text=${log} />`;
}

/** @type {(props: {bot: string, game: Game}) => View} */
function GameRow({ bot, game: { id, players, rules, started_at, winner, reason, limit, causes } }) {
  const seat = Math.max(0, players.indexOf(bot));
  const result = winner === null ? "drawn" : winner === seat ? "won" : "lost";
  const why = reason && ` (${causes ? eachCause(players, causes) : reasonOf({ reason, limit })})`;
  return htm`<${Row}
    facts=${htm`<b class=${reason ? undefined : "live"}>${say(reason ? `games.${result}` : "live")}</b>
      ${` ${say("games.rival", players[1 - seat])}`}${why}`}
    note=${dotted(say("games.number", id.split("-").at(-1)), term("rules", rules), moment(started_at))}
    log=${reason && htm`<${GameLog} bot=${bot} game=${id} />`}
  >
    <${Link} to=${["games", id]}>${say("games.replay")}<//>
    <a href=${debugAddress(bot, id)}>${say("debug")}</a>
  <//>`;
}

/** @type {(props: {bot: string, among?: Among, after?: string | null, limit: number}) => View} */
export function GameList({ bot, among = {}, after, limit }) {
  const [listed, { tournament, ladder, lost }] = [BUILT_INS.includes(bot) ? `${bot}-account` : bot, among];
  const wanted = { bot: listed, loser: lost ? listed : null, tournament, ladder, after, limit };
  const node = useRef(/** @type {HTMLElement | null} */ (null));
  const limits = useRef(/** @type {Map<string, string | null>} */ (new Map())).current;
  /** @type {(signal: AbortSignal) => Promise<{games: Game[], next: string | null}>} */
  const load = async (signal) => {
    const found = await get(path("games"), wanted, signal);
    // The list says only that a bot crashed. The game itself says whether it had passed a limit.
    for (const game of found.games) {
      if (game.reason === "crashed" && !limits.has(game.id))
        limits.set(game.id, (await get(path("games", game.id), null, signal)).limit);
      game.limit = limits.get(game.id);
    }
    return found;
  };
  const [latest] = usePoll(load, [JSON.stringify(wanted)]);
  const shown = useRef(latest);
  // While a log is open the list stands still, or the next match would take that log from under her.
  if (!node.current?.querySelector('[aria-expanded="true"]')) shown.current = latest;
  const page = shown.current;
  return htm`<div ref=${node}>
    <${Rows}>${page?.games.map((game) => htm`<${GameRow} key=${game.id} bot=${bot} game=${game} />`)}<//>
    ${page?.next && htm`<p><a href=${gamesAddress(bot, { ...among, after: page.next })}>${say("more")} →</a></p>`}
  </div>`;
}

/** @type {(props: {bot: string}) => View} */
export const Games = ({ bot }) =>
  htm`<${Section} id="games" title=${say("recentGames")}><${GameList} bot=${bot} limit=${GAMES} /><//>`;
