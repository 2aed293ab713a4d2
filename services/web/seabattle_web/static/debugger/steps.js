// A bot's part in a game, step by step.

/** @import { Moves, Step } from "./types.js" */

import { told } from "../game/moves.js";
import { number, playersOf, say } from "../words.js";
import "./phrases.js";

/**
 * The arena has them once the game is over. Until then they are her moves so far, with their times.
 * @type {(events: any[], seat: number, moves?: Moves | null) => Step[]}
 */
export const stepsOf = (events, seat, moves) =>
  moves?.steps.length
    ? moves.steps
    : events
        .filter((event) => event.seat === seat)
        .map(({ seq, elapsed_ms }) => ({ stage: "move", seq, ms: elapsed_ms ?? null }));

/**
 * The steps that led to the latest event which any led to, up to `seq`.
 * @type {(steps: Step[], seq: number) => Step[]}
 */
export function stepsAt(steps, seq) {
  const latest = steps.findLast((step) => step.seq <= seq);
  return steps.filter((step) => step.seq === latest?.seq);
}

/** @type {(step: Step, events: any[]) => string} */
export function titleOf({ stage, seq }, events) {
  if (stage !== "move") return say(`step.${stage}`);
  const event = events[seq - 1];
  const place = events.slice(0, seq).filter(({ seat }) => seat === event.seat).length;
  return say("step.move", place, told(event, playersOf(events[0]), true));
}

/** @type {(ms: number) => string} */
export const timeOf = (ms) => (ms < 1 ? say("step.instant") : say("step.ms", number(ms)));

/** @type {(step: Step) => boolean} */
export const hasOutput = (step) => Boolean(step.text || step.text_is_cut);
