// Where the debugger's screens are.

import { withQuery } from "../requests.js";

/** @typedef {{tournament?: string | null, ladder?: string | null, lost?: string | null}} Among */

/** @type {(bot: string, game: string, seq?: number) => string} */
export const debugAddress = (bot, game, seq) => withQuery(`#/debug/${game}`, { bot, seq });

/**
 * A list of an account's games, each of which leads to the debugger.
 * @type {(bot: string, among?: Among & {after?: string | null}) => string}
 */
export const gamesAddress = (bot, among) => withQuery("#/debug", { bot, ...among });
