// Phrases, numbers and cells in the viewer's language.

import { PHRASES } from "./phrases.js";
import { preferences } from "./preferences.js";

const LETTERS = { latin: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", cyrillic: "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ" };
const OWN_DOING = ["resigned", "crashed", "timeout", "illegal_commands"];

// A screen's own phrases come when it is loaded.
export const addPhrases = (phrases) => Object.assign(PHRASES, phrases);

export const say = (key, ...values) =>
  PHRASES[key][Number(preferences.language === "ru")].replace(/\{(\d)\}/g, (_, place) => values[place]);

// A word of the protocol. One that we have no phrase for, such as a user's ruleset, is shown as it is.
// So are a preset's options, after its name.
export const term = (group, word) =>
  String(word).replace(/^[^:]*/, (name) => (`${group}.${name}` in PHRASES ? say(`${group}.${name}`) : name));

export const formatName = (format, bots) => term("format", bots === 2 ? "match" : format);

export const isPerson = (name, rated) => rated === false && /^(guest|friend)(-2)?$/.test(name);

// A tournament's bot that only borrows a built-in's name is shown under the name that it is rated by.
export const listedAs = ({ rated_as = {} }, name) => (Object.hasOwn(rated_as, name) ? rated_as[name] : name);

export const playersOf = ({ players, rated, rated_as }) =>
  (rated_as ?? players).map((name) => (isPerson(name, rated) ? name.replace(/^\w+/, (word) => say(`guest.${word}`)) : name));

export const letter = (x) => LETTERS[preferences.columns][x] ?? "?";

export const cellName = ([x, y]) => `${letter(x).replace("З", "З-")}${y + 1}`; // Or З2 would read as 32.

export const number = (value, options) => value.toLocaleString(preferences.language, options);

// A half goes to the even neighbour, as it does in the terminal.
export const signed = (value) =>
  number(value, { maximumFractionDigits: 0, roundingMode: "halfEven", signDisplay: "exceptZero", useGrouping: false });

export const percent = (share) => number(share, { style: "percent", maximumFractionDigits: 1 });

export const seconds = (ms) => number(ms / 1000, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const moment = (ms) =>
  new Date(ms).toLocaleString(preferences.language, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

export const score = ({ wins, losses, draws }) => `${wins}–${losses}–${draws}`;

export const reasonOf = ({ reason, limit }) => (limit ? term("limit", limit) : term("reason", reason));

// Where both sides failed to place.
export const eachCause = (players, causes) =>
  causes.map((cause, seat) => `${players[seat]}: ${reasonOf(cause)}`).join("; ");

export function outcome(players, { winner, reason, tiebreak, limit, causes }) {
  const who = winner === null ? say("nobodyWins") : say("wins", players[winner]);
  if (causes) return `${who} (${eachCause(players, causes)})`;
  const how = tiebreak ? say("tiebreak") : reasonOf({ reason, limit });
  const loser = winner !== null && OWN_DOING.includes(reason) ? `${players[1 - winner]}: ` : "";
  return `${who} (${loser}${how})`;
}
