// Moments and spans of time, in the reader's zone and language. A moment is in Unix milliseconds.

/** @import { View } from "./preact.js" */

import { preferences } from "../preferences.js";
import { serverNow } from "../requests.js";
import { number, say } from "../words.js";
import { Field } from "./fields.js";
import "./phrases.js";
import { htm, useLayoutEffect, useRef } from "./preact.js";

const UNITS = Object.entries({ day: 86_400, hour: 3600, minute: 60 });

export const zoneName = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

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

/** @type {(props: {at: number}) => View} */
export const Moment = ({ at }) => htm`<time datetime=${new Date(at).toISOString()}>${fullMoment(at)}</time>`;

/** @type {(seconds: number) => string} */
export function span(seconds) {
  const [unit, size] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return number(Math.max(1, Math.round(seconds / size)), { style: "unit", unit, unitDisplay: "short" });
}

/**
 * As in “in 3 days”.
 * @type {(ms: number) => string}
 */
export function fromNow(ms) {
  const seconds = (ms - serverNow()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= 2 * length) ?? ["second", 1];
  // Never rounded up, so that nobody is promised time that she has not got.
  return new Intl.RelativeTimeFormat(preferences.language).format(
    Math.trunc(seconds / size),
    /** @type {"day"} */ (unit),
  );
}

/**
 * The same time of day, across a change of clocks too.
 * @type {(ms: number) => number}
 */
export const dayAfter = (ms) => new Date(ms).setDate(new Date(ms).getDate() + 1);

/**
 * As a field for a date and a time has it, in that zone or else the browser's.
 * @type {(ms: number | null, timeZone?: string) => string}
 */
export const localText = (ms, timeZone) =>
  ms ? new Date(ms).toLocaleString("sv", { timeZone, dateStyle: "short", timeStyle: "short" }).replace(" ", "T") : "";

/** @type {(name: string) => boolean} */
export function isZone(name) {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name.trim() }));
  } catch {
    return false;
  }
}

export const MOMENT = { type: "datetime-local", min: "2000-01-01T00:00", max: "2999-01-01T00:00" };

/**
 * A field for a date and a time, above the name of its zone. What she has typed stays until `at` changes.
 * @type {(props: {at?: number | null}) => View}
 */
export function MomentField({ at, ...rest }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    if (input.current) input.current.value = localText(at ?? null);
  }, [at]);
  return htm`<div class="fields">
      <${Field} ...${MOMENT} inputRef=${input} ...${rest} />
    </div>
    <p class="note">${say("time.zone", zoneName())}</p>`;
}

/**
 * The moment that a `MomentField` has, or null if it is empty.
 * @type {(value: string) => number | null}
 */
export const momentIn = (value) => (value ? new Date(value).getTime() : null);
