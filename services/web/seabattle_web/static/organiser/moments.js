// A field for a date and a time, in this browser's zone.

import { input } from "../my-bot/forms.js";

const MINUTE_MS = 60_000;

export const zoneName = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @type {(ms: number) => string} */
export const localText = (ms) => new Date(ms - new Date(ms).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);

/** @type {(ms: number | null) => HTMLInputElement} */
export const momentInput = (ms) =>
  input({
    type: "datetime-local",
    required: true,
    min: "2000-01-01T00:00",
    max: "2999-01-01T00:00",
    value: ms && localText(ms),
  });

/** @type {(field: HTMLInputElement) => number} */
export const momentIn = (field) => new Date(field.value).getTime();
