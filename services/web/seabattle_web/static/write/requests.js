// The gateway's routes for drafts and their runs.

/** @import { Purpose, Version } from "../my-bot/types.js" */
/** @import { Change, Origin, Run, Runs, Stored } from "./types.js" */

import { json, path, request } from "../requests.js";

/** @type {(bot: string, ...parts: string[]) => string} */
const route = (bot, ...parts) => path("bots", bot, "draft", ...parts);

/** @type {(bot: string, known?: number, signal?: AbortSignal) => Promise<Stored>} */
export const draftOf = (bot, known, signal) => json("GET", route(bot), { query: { known }, signal });

/** @type {(bot: string, changes: Change[]) => Promise<Stored>} */
export const changeDraft = (bot, changes) => json("PATCH", route(bot), { body: { changes }, outlivesPage: true });

/** @type {(bot: string, base: number, origin: Origin) => Promise<Stored>} */
export const replaceDraft = (bot, base, origin) => json("PUT", route(bot), { body: { base, ...origin } });

/** @type {(bot: string) => Promise<Blob>} */
export const zipOfDraft = async (bot) => (await request("GET", route(bot, "files"))).body;

/** @type {(bot: string, revision: number, purpose: Purpose) => Promise<Version>} */
export const handInDraft = (bot, revision, purpose) =>
  json("POST", route(bot, "versions"), { query: { revision, ...purpose } });

/** @type {(language: string) => Promise<string>} */
export const starterOf = async (language) => (await request("GET", path("starters", language))).text;

/** @type {(bot: string, signal: AbortSignal) => Promise<Runs>} */
export const runsOf = (bot, signal) => json("GET", route(bot, "runs"), { signal });

/** @type {(bot: string, wanted: object) => Promise<Run>} */
export const startRun = (bot, body) => json("POST", route(bot, "runs"), { body });

/**
 * The arena holds the answer back until the run's status changes, or for a few seconds.
 * @type {(bot: string, run: Run, signal: AbortSignal) => Promise<Run>}
 */
export const runAfter = (bot, { id, status }, signal) =>
  json("GET", route(bot, "runs", id), { query: { after: status }, signal });
