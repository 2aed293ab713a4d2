// Why a game was lost, in a sentence for each side that failed, where that was not by play.

import { preferences } from "../preferences.js";
import { number, say, term } from "../words.js";
import { clocksOf } from "./state.js";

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

/** @typedef {{setup: any, boards: any[], outcome: any}} State */
/** @typedef {{reason: string, limit?: string, limit_ms: number}} Failure */

/**
 * `state` is that of a game that is over. It is null for a game that was won by play.
 * @type {(state: State, events: Event[], players: string[]) => string | null}
 */
export function causeOf(state, events, players) {
  /** @type {{winner: number | null, reason: string, causes?: Failure[]}} */
  const { winner, reason, causes = [] } = state.outcome;
  if (["fleet_destroyed", "accuracy", "aborted"].includes(reason)) return null;
  if (winner !== null) return failureOf(state, events, players[1 - winner], 1 - winner, state.outcome);
  const each = causes.map((cause, seat) => failureOf(state, events, players[seat], seat, cause));
  return [say("cause.neither"), ...each].filter(Boolean).join(" ");
}

/** @type {(state: State, events: Event[], loser: string, failed: number, failure: Failure) => string | null} */
function failureOf({ setup, boards }, events, loser, failed, { reason, limit, limit_ms }) {
  const board = boards[failed];
  if (reason === "crashed")
    return limit ? say("cause.limit", loser, term("excess", limit)) : say("cause.crashed", loser);
  if (reason === "timeout" && !board?.placed) return say("cause.placing", loser, limitInSeconds(limit_ms));
  if (reason === "timeout") {
    const clocks = clocksOf(setup, failed);
    const spentAll = clocks.game_ms && board.usedMs >= clocks.game_ms;
    return say(
      spentAll ? "cause.gameTime" : "cause.moveTime",
      loser,
      limitInSeconds(spentAll ? clocks.game_ms : clocks.move_ms),
    );
  }
  if (reason !== "illegal_commands") return reason === "resigned" ? say("cause.resigned", loser) : null;
  const last = events.findLast(({ type, seat }) => type === "command_rejected" && seat === failed);
  return last?.secret ? say("cause.illegal", loser, board.strikes, brokenRule(last.secret)) : null;
}
