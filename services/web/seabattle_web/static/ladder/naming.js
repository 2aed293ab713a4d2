// Ladders, versions and ratings in the viewer's words.

/** @import { Summary, Version } from "./types.js" */

import { html } from "../dom.js";
import { moment, number, say, signed, term } from "../words.js";
import "./phrases.js";

/** @type {(ladder: string, bot: string, entry?: number) => string} */
export const careerAddress = (ladder, bot, entry) =>
  `#/ladders/${ladder}?${new URLSearchParams(entry === undefined ? { bot } : { bot, entry: String(entry) })}`;

/** @type {(ladder: string, bot: string) => HTMLElement} */
export const careerLink = (ladder, bot) => html("a", { class: "wraps", href: careerAddress(ladder, bot) }, bot);

/** @type {(ladder: Summary) => boolean} */
export const isOpen = ({ status }) => status !== "closing" && status !== "closed";

/** @type {(ladder: Summary) => string} */
export const rulesOf = ({ rules }) => rules.map((name) => term("rules", name)).join(", ");

/** @type {(ladder: Summary) => string} */
export const factsOf = (ladder) =>
  [
    say(`ladder.${ladder.status}`),
    rulesOf(ladder),
    say("ladder.games", number(ladder.games)),
    ladder.closes_at && isOpen(ladder) && say("ladder.closes", moment(ladder.closes_at)),
  ]
    .filter(Boolean)
    .join(" · ");

/** @type {(version: Version) => string} */
export function versionName({ kind, number: place, version }) {
  if (kind === "hand-in") return `#${place}`;
  return kind === "connection" && version ? version : say(`ladder.${kind}`);
}

/** @type {(version: {elo: number | null}) => string} */
export const eloOf = ({ elo }) => (elo === null ? "—" : signed(elo));
