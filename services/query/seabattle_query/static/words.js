// Phrases, numbers and cells in the viewer's language.

import { PHRASES } from "./phrases.js";
import { preferences } from "./preferences.js";

const LETTERS = { latin: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", cyrillic: "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ" };

export const say = (key, ...values) =>
  PHRASES[key][Number(preferences.language === "ru")].replace(/\{(\d)\}/g, (_, place) => values[place]);

// A word of the protocol. One that we have no phrase for, such as a user's ruleset, is shown as it is.
export const term = (group, word) => (`${group}.${word}` in PHRASES ? say(`${group}.${word}`) : String(word));

export const letter = (x) => LETTERS[preferences.columns][x] ?? "?";

export const cellName = ([x, y]) => `${letter(x).replace("З", "З-")}${y + 1}`; // Or З2 would read as 32.

export const number = (value, options) => value.toLocaleString(preferences.language, options);

export const signed = (value) => number(Math.round(value), { signDisplay: "exceptZero", useGrouping: false });

export const percent = (share) => number(share, { style: "percent", maximumFractionDigits: 1 });

export const seconds = (ms) => number(ms / 1000, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const moment = (ms) =>
  new Date(ms).toLocaleString(preferences.language, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });

export const score = ({ wins, losses, draws }) => `${wins}–${losses}–${draws}`;

export function outcome(players, { winner, reason, tiebreak, limit }) {
  const who = winner === null ? say("nobodyWins") : say("wins", players[winner]);
  return `${who} (${tiebreak ? say("tiebreak") : limit ? term("limit", limit) : term("reason", reason)})`;
}
