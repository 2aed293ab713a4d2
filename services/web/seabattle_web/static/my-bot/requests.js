// The gateway's routes for authors.

/** @import { Source } from "../write/types.js" */
/** @import { Coursework, Desk, Offer, Parcel, Purpose, Trial, Version } from "./types.js" */

import { json, path, request } from "../requests.js";

/** @type {(contest: string | undefined, signal: AbortSignal) => Promise<Offer>} */
export const currentOffer = (contest, signal) => json("GET", path("toolchains"), { query: { contest }, signal });

/**
 * Newest first.
 * @type {(bot: string, signal: AbortSignal) => Promise<{versions: Version[], desk: Desk, latest: string | null}>}
 */
export const versionsOf = (bot, signal) => json("GET", path("bots", bot, "versions"), { signal });

/**
 * @type {(bot: string, signal: AbortSignal) =>
 *   Promise<{trials: Trial[], left: number, an_hour: number, rivals: string[]}>}
 */
export const trialsOf = (bot, signal) => json("GET", path("bots", bot, "trials"), { signal });

/** @type {(bot: string, signal?: AbortSignal) => Promise<Coursework>} */
export const courseworkOf = (bot, signal) => json("GET", path("bots", bot, "assignments"), { signal });

/** @type {(bot: string, signal: AbortSignal) => Promise<{allowed: boolean, contest_allows: boolean}>} */
export const opennessOf = (bot, signal) => json("GET", path("bots", bot, "challenges"), { signal });

/** @type {(bot: string, allowed: boolean) => Promise<unknown>} */
export const setOpenness = (bot, allowed) => json("PUT", path("bots", bot, "challenges"), { body: { allowed } });

/** @type {(bot: string, wanted: object) => Promise<Trial>} */
export const startTrial = (bot, body) => json("POST", path("bots", bot, "trials"), { body });

/** @type {(bot: string, parcel: Parcel, purpose: Purpose) => Promise<Version>} */
export const handIn = (bot, { filename, bytes }, purpose) =>
  json("POST", path("bots", bot, "versions"), { query: { filename, ...purpose }, body: bytes });

/** @type {(bot: string, hash: string, purpose: Purpose) => Promise<Version>} */
export const choose = (bot, hash, query) => json("POST", path("bots", bot, "versions", hash, "choose"), { query });

/** @type {(bot: string, hash: string) => Promise<Blob>} */
export const zipOf = async (bot, hash) => (await request("GET", path("bots", bot, "versions", hash, "files"))).body;

/** @type {(bot: string, hash: string, signal?: AbortSignal) => Promise<Source[]>} */
export const sourcesOf = (bot, hash, signal) =>
  json("GET", path("bots", bot, "versions", hash, "sources"), { signal });

/** @type {(bot: string, game: string, signal: AbortSignal) => Promise<string>} */
export const logOf = async (bot, game, signal) =>
  (await request("GET", path("bots", bot, "logs", game), { signal })).text;
