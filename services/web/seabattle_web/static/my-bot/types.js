// The forms of the API's answers about hand-ins, for the type checker alone.

/**
 * @typedef {object} Version
 * @property {string} version The hash of its files.
 * @property {number} number
 * @property {number} at
 * @property {string} filename
 * @property {number} files
 * @property {string | null} language
 * @property {string[]} rules Those that it passed.
 * @property {"waiting" | "building" | "accepted" | "rejected"} status
 * @property {string} log
 * @property {boolean} chosen
 * @property {Absence[]} stays_off
 */

/**
 * @typedef {object} Absence An open ladder that a version stays off.
 * @property {string} ladder
 * @property {{rules: string, outcome: string, problem: string | null} | null} check Null while it is awaited.
 * @property {number | null} instead The version that plays there.
 */

/** @typedef {{open: boolean, deadline: number | null, extended: boolean}} Desk Until when hand-ins are taken. */

/** @typedef {{id: string, account: string, at: number, version: number, rival: string, rules: string}} Trial */

/**
 * @typedef {object} Report Of a tournament.
 * @property {string} status
 * @property {number} playing
 * @property {{bot: string, wins: number, losses: number, draws: number, withdrawn: boolean}[]} standings
 */

/**
 * @typedef {object} Offer What the arena's workers can run.
 * @property {Record<string, string[]>} toolchains
 * @property {Record<string, string>} packages
 * @property {Record<"memory_mb" | "processes" | "scratch_mb" | "build_seconds", number> & {built_ins: boolean}} limits
 * @property {string[]} rules
 * @property {Record<string, string[]>} ladders
 * @property {string | null} problem
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} rules
 * @property {string[]} players
 * @property {number} started_at
 * @property {number | null} winner
 * @property {string | null} reason Null while it is live.
 * @property {string | null} [limit]
 * @property {{reason: string, limit: string | null}[] | null} causes
 */

/** @typedef {{filename: string, bytes: Blob}} Parcel */

export {};
