// An account's latest games, each with what its bot printed.

/** @import { Row } from "./rows.js" */
/** @import { Game } from "./types.js" */

import { get, path } from "../api.js";
import { html, link, refill } from "../dom.js";
import { liveMark } from "../lists.js";
import { moreLink } from "../pages/list.js";
import { resultOf } from "../play/report.js";
import { Refusal } from "../play/requests.js";
import { eachCause, moment, reasonOf, say, term } from "../words.js";
import { BUILT_INS } from "./naming.js";
import { logOf } from "./requests.js";
import { foldedLog, rowsView } from "./rows.js";

const GAMES = 10;

/** @type {(bot: string, id: string, signal: AbortSignal) => ReturnType<typeof foldedLog>} */
export function gameLog(bot, id, signal) {
  const log = foldedLog(async () => {
    try {
      const text = await logOf(bot, id, signal);
      log.show(text, text ? "" : say("games.noLog"));
    } catch (error) {
      if (error instanceof Refusal) log.show("", error.message);
      else if (!signal.aborted) throw error;
    }
  });
  return log;
}

/** @type {(bot: string, first: Game, signal: AbortSignal) => Row<Game>} */
function gameRow(bot, { id, players, rules, started_at }, signal) {
  const seat = Math.max(0, players.indexOf(bot));
  const [result, why, log] = [html("b"), html("span"), gameLog(bot, id, signal)];
  const facts = html(
    "div",
    { class: "facts" },
    html("div", null, result, ` ${say("games.rival", players[1 - seat])}`, why),
    html("div", { class: "note" }, `${term("rules", rules)} · ${moment(started_at)}`),
  );
  const tools = html("div", { class: "tools" }, link(["games", id], say("games.replay")), log.toggle);
  return {
    element: html("li", null, facts, tools, log.element),
    show({ winner, reason, limit, causes }) {
      refill(result, reason ? say(`games.${resultOf({ winner, reason }, seat)}`) : liveMark());
      refill(why, reason && ` (${causes ? eachCause(players, causes) : reasonOf({ reason, limit })})`);
      log.toggle.hidden = !reason;
    },
  };
}

/** @type {(bot: string, signal: AbortSignal) => {element: HTMLElement, refresh: () => Promise<void>}} */
export function gamesView(bot, signal) {
  const rows = rowsView(
    (/** @type {Game} */ game) => game.id,
    (game) => gameRow(bot, game, signal),
  );
  const more = html("div");
  const own = { bot: BUILT_INS.includes(bot) ? `${bot}-account` : bot };
  /** @type {Map<string, string | null>} */
  const limits = new Map();
  /**
   * The list says only that a bot crashed. The game itself says whether it had passed a limit.
   * @type {(game: Game) => Promise<Game>}
   */
  const withLimit = async (game) => {
    if (game.reason === "crashed" && !limits.has(game.id))
      limits.set(game.id, (await get(path("games", game.id), null, signal)).limit);
    return { ...game, limit: limits.get(game.id) };
  };
  return {
    element: html("div", null, rows.element, more),
    async refresh() {
      const page = await get(path("games"), { ...own, limit: GAMES }, signal);
      rows.show(await Promise.all(page.games.map(withLimit)));
      refill(more, moreLink("games", own, page.next));
    },
  };
}
