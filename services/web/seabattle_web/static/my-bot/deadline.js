// A deadline in words.

/** @import { Desk } from "./types.js" */

import { preferences } from "../preferences.js";
import { say } from "../words.js";

/**
 * With the zone, since the organiser and a student may not share one.
 * @type {(ms: number) => string}
 */
export const fullMoment = (ms) =>
  new Date(ms).toLocaleString(preferences.language, {
    weekday: "short",
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** @type {(desk: Desk) => string} */
export function deskInWords({ open, deadline, extended }) {
  if (deadline === null) return say("desk.open");
  return say(open ? (extended ? "desk.extended" : "desk.until") : "desk.closed", fullMoment(deadline));
}
