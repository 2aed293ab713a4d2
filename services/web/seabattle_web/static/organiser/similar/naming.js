// A pair and its sides, in words.

/** @import { Namer } from "../marks.js" */
/** @import { Pair, Side } from "./types.js" */

import { number, say } from "../../words.js";
import "./phrases.js";

/** @type {(share: number) => string} */
export const shareOf = (share) => number(share, { style: "percent" });

/** @type {(side: Side, contest: string, who: Namer) => string} */
export function nameOf(side, contest, who) {
  if (side.contest === contest) return who(side.bot);
  return side.contest ? say("similar.inContest", side.bot, side.contest) : say("similar.builtIn", side.bot);
}

/** @type {(pair: Pair, contest: string, who: Namer) => string} */
export const namesOf = ({ sides }, contest, who) =>
  say("similar.both", ...sides.map((side) => nameOf(side, contest, who)));

/** @type {(pair: Pair, who: Namer) => string | null} */
export const whoWasFirst = ({ first }, who) => first && say("similar.first", who(first));
