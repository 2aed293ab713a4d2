// Asks which hand-ins can be played, and leads from a bot's own page to a game with it.

/** @import { Offers } from "../types.js" */

import { rivals } from "../../choices.js";
import { html } from "../../dom.js";
import { json, orNull, path, withQuery } from "../../requests.js";
import { say } from "../../words.js";
import "./phrases.js";

// With other rules, or a little later, it can be played.
const PASSING = ["rules", "no_worker", "busy", "full"];

/** @type {(query: {rules?: string, search?: string, name?: string}, signal: AbortSignal) => Promise<Offers | null>} */
export const handIns = (query, signal) => json("GET", path("rivals", "hand-ins"), { query, signal }).catch(orNull);

/** @type {(rival: string, why: unknown) => string} */
export const cannotPlay = (rival, why) => say("rival.cannot", rival, say(`whyNot.${why}`));

/**
 * A link to the Play screen, or why there is none. Null if there is nothing to say, as of a tournament's own program.
 * @type {(bot: string, signal: AbortSignal) => Promise<HTMLElement | null>}
 */
export async function wayToPlay(bot, signal) {
  const now = await rivals(signal);
  if (!now?.guests) return null;
  const linkTo = (/** @type {string} */ rival) =>
    html("p", { id: "way-to-play" }, html("a", { href: withQuery("#/play", { rival }) }, `${say("rival.play")} →`));
  if (now.built_ins.includes(bot)) return linkTo(bot);
  if (now.accounts.some(({ name }) => name === bot)) return linkTo(`@${bot}`);
  const why = (await handIns({ name: bot }, signal))?.named?.why;
  if (why === undefined || why === "unknown") return null;
  if (why === null || PASSING.includes(why)) return linkTo(`@${bot}`);
  return html("p", { id: "way-to-play", class: "note wraps" }, cannotPlay(`@${bot}`, why));
}
