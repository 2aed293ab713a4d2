// The gateway's routes for authors.

/** @import { Desk, Offer, Parcel, Trial, Version } from "./types.js" */

import { json, path, request } from "../requests.js";

/** @type {(signal: AbortSignal) => Promise<Offer>} */
export const currentOffer = (signal) => json("GET", path("toolchains"), { signal });

/**
 * Newest first.
 * @type {(bot: string, signal: AbortSignal) => Promise<{versions: Version[], desk: Desk}>}
 */
export const versionsOf = (bot, signal) => json("GET", path("bots", bot, "versions"), { signal });

/**
 * @type {(bot: string, signal: AbortSignal) =>
 *   Promise<{trials: Trial[], left: number, an_hour: number, rivals: string[]}>}
 */
export const trialsOf = (bot, signal) => json("GET", path("bots", bot, "trials"), { signal });

/** @type {(bot: string, wanted: object) => Promise<Trial>} */
export const startTrial = (bot, body) => json("POST", path("bots", bot, "trials"), { body });

/** @type {(bot: string, parcel: Parcel) => Promise<Version>} */
export const handIn = (bot, { filename, bytes }) =>
  json("POST", path("bots", bot, "versions"), { query: { filename }, body: bytes });

/** @type {(bot: string, hash: string) => Promise<Version>} */
export const choose = (bot, hash) => json("POST", path("bots", bot, "versions", hash, "choose"));

/** @type {(bot: string, hash: string) => Promise<Blob>} */
export const zipOf = async (bot, hash) => (await request("GET", path("bots", bot, "versions", hash, "files"))).body;

/** @type {(bot: string, game: string, signal: AbortSignal) => Promise<string>} */
export const logOf = async (bot, game, signal) =>
  (await request("GET", path("bots", bot, "logs", game), { signal })).text;
