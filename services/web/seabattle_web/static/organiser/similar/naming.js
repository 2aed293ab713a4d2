// A pair and its sides, in words.

/** @import { Pair, Side } from "./types.js" */

import { number, say } from "../../words.js";
import "./phrases.js";

/** @type {(share: number) => string} */
export const shareOf = (share) => number(share, { style: "percent" });

/** @type {(side: Side, contest: string) => string} */
export function nameOf(side, contest) {
  if (side.contest === contest) return side.bot;
  return side.contest ? say("similar.inContest", side.bot, side.contest) : say("similar.builtIn", side.bot);
}

/** @type {(pair: Pair, contest: string) => string} */
export const namesOf = ({ sides }, contest) => say("similar.both", ...sides.map((side) => nameOf(side, contest)));

/** @type {(pair: Pair) => string | null} */
export const whoWasFirst = ({ first }) => first && say("similar.first", first);
