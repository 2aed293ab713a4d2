// A deadline in words.

/** @import { Desk } from "./types.js" */

import { fullMoment } from "../kit/moments.js";
import { say } from "../words.js";
import "./phrases.js";

/** @type {(desk: Desk) => string} */
export function deskInWords({ open, opens, deadline, extended }) {
  if (opens !== null) return say("desk.opens", fullMoment(opens));
  if (deadline === null) return say("desk.open");
  return say(open ? (extended ? "desk.extended" : "desk.until") : "desk.closed", fullMoment(deadline));
}
