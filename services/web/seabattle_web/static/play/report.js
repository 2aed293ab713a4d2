// What has happened, in words.

/** @import { Board, Cell, GameEvent, Outcome, State } from "./types.js" */

import { told } from "../game/moves.js";
import { keyOf } from "../game/state.js";
import { eachCause, say, term } from "../words.js";
import { canSay, capital } from "./naming.js";

const RIVALS_MOVES_TOLD = 4;

/** @type {(event: GameEvent) => boolean} */
export const isMove = ({ type }) => ["shot_fired", "salvo_fired", "dutchman_moved"].includes(type);

/** @type {(event: GameEvent) => string} */
export const moveInWords = (event) => told(event, [], true);

/**
 * The player's last move, and the rival's since.
 * @type {(events: GameEvent[], seat: number, names: string[]) => string}
 */
export function latestMoves(events, seat, names) {
  const moves = events.filter(isMove);
  const own = moves.findLastIndex((move) => move.seat === seat);
  const since = moves.slice(own + 1).map(moveInWords);
  const rivals = since.length > RIVALS_MOVES_TOLD ? ["…", ...since.slice(-RIVALS_MOVES_TOLD)] : since;
  const parts = [
    own >= 0 && `${names[seat]}: ${moveInWords(moves[own])}.`,
    rivals.length > 0 && `${names[1 - seat]}: ${rivals.join(", ")}.`,
  ];
  return parts.filter(Boolean).join(" ");
}

/** @type {(outcome: Outcome, seat: number) => "won" | "lost" | "drawn"} */
export const resultOf = ({ winner }, seat) => (winner === null ? "drawn" : winner === seat ? "won" : "lost");

/** @type {(state: State, outcome: Outcome, seat: number, names: string[]) => string} */
export function whyItEnded({ boards }, outcome, seat, names) {
  const result = resultOf(outcome, seat);
  if (outcome.reason === "accuracy") {
    const hits = say("end.hits", boards[1 - seat].damage, boards[seat].damage);
    return outcome.tiebreak && result !== "drawn" ? `${hits} ${say("end.tiebreak")}` : hits;
  }
  if (outcome.causes) return `${say("cause.neither")} ${eachCause(names, outcome.causes)}.`;
  if (outcome.limit) return `${say("won.crashed")} ${capital(term("limit", outcome.limit))}.`;
  const key = `${result}.${outcome.reason}`;
  return canSay(key) ? say(key) : term("reason", outcome.reason);
}

/**
 * For a screen reader: what is known of each cell of a board.
 * @type {(board: Board) => (cell: Cell) => unknown[]}
 */
export function cellContents({ shots, units, wrecks }) {
  const decks = new Set(units.flat().map(keyOf));
  const sunk = new Set(wrecks.flatMap((wreck) => wreck.cells).map(keyOf));
  return (cell) => {
    const key = keyOf(cell);
    const shot = shots.get(key);
    if (!shot) return [decks.has(key) && say("cell.deck")];
    if (shot.count !== undefined && !decks.size) return [say("cell.count", shot.count)];
    return [say(sunk.has(key) ? "result.sunk" : (shot.hit ?? decks.has(key)) ? "result.hit" : "result.miss")];
  };
}
