// Why a game was lost, in one sentence, where that was not by play.

import { preferences } from "../preferences.js";
import { number, say, term } from "../words.js";

/**
 * @typedef {object} Event
 * @property {string} type
 * @property {number} [seat]
 * @property {{code?: string, message?: string}} [secret]
 */

/**
 * The referee's own message names the cells, but is in English alone.
 * @type {(secret: {code?: string, message?: string}) => string}
 */
export const brokenRule = ({ code, message }) => (preferences.language === "en" && message) || term("rule", code);

/** @type {(ms: number) => string} */
const limitInSeconds = (ms) => number(ms / 1000, { maximumFractionDigits: 3 });

/**
 * `state` is that of a game that is over. It is null for a game that was won by play.
 * @type {(state: {setup: any, boards: any[], outcome: any}, events: Event[], players: string[]) => string | null}
 */
export function causeOf({ setup, boards, outcome }, events, players) {
  const { winner, reason, limit, limit_ms } = outcome;
  if (["fleet_destroyed", "accuracy", "aborted"].includes(reason)) return null;
  if (winner === null) return say("cause.neither");
  const [loser, board] = [players[1 - winner], boards[1 - winner]];
  if (reason === "crashed")
    return limit ? say("cause.limit", loser, term("excess", limit)) : say("cause.crashed", loser);
  if (reason === "timeout" && !board?.placed) return say("cause.placing", loser, limitInSeconds(limit_ms));
  if (reason === "timeout") {
    const spentAll = setup.game_ms && board.usedMs >= setup.game_ms;
    return say(
      spentAll ? "cause.gameTime" : "cause.moveTime",
      loser,
      limitInSeconds(spentAll ? setup.game_ms : setup.move_ms),
    );
  }
  if (reason !== "illegal_commands") return reason === "resigned" ? say("cause.resigned", loser) : null;
  const last = events.findLast(({ type, seat }) => type === "command_rejected" && seat === 1 - winner);
  return last?.secret ? say("cause.illegal", loser, board.strikes, brokenRule(last.secret)) : null;
}
