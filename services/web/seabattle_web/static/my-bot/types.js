// The forms of the API's answers about hand-ins, for the type checker alone.

/** @import { Check, Terms } from "../contest/types.js" */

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

/**
 * @typedef {object} Desk Until when an assignment takes hand-ins.
 * @property {boolean} open
 * @property {number | null} opens Set until it has opened.
 * @property {number | null} deadline
 * @property {boolean} extended
 * @property {string | null} zone
 * @property {string} contest
 * @property {string} assignment
 */

/**
 * @typedef {object} Result Of one check.
 * @property {{wins: number, games: number, chance: number} | null} preview
 * @property {string | null} match
 * @property {number | null} won
 * @property {number | null} earned
 */

/** @typedef {Check & Result} OwnCheck */

/**
 * @typedef {object} OwnLadder
 * @property {string | null} name
 * @property {Record<string, number>} above The points for each mark.
 * @property {number | null} elo
 * @property {Record<string, number>} marks Their final ratings.
 * @property {string[]} matches
 * @property {boolean} taken_off
 * @property {number | null} earned
 */

/** @typedef {{status: string, number: number, version: string, at: number, late: boolean, gone: boolean}} Counted */

/**
 * @typedef {object} Work What she has done for an assignment.
 * @property {boolean} extended
 * @property {Counted | null} hand_in
 * @property {boolean} frozen
 * @property {{rules: string, outcome: string} | null} failed_check It was accepted under other terms, and fails these.
 * @property {boolean} previewing
 * @property {OwnCheck[]} checks
 * @property {OwnLadder | null} ladder
 * @property {number | null} points
 * @property {string} player The account whose work it is: her own, her team's, or that of one that she has left.
 * @property {boolean} struck
 */

/** @typedef {{name: string, label: string | null, members: number}} Team */

/** @typedef {Terms & Work} OwnAssignment */

/**
 * @typedef {object} Coursework
 * @property {string} contest
 * @property {string | null} title
 * @property {string} present
 * @property {OwnAssignment[]} assignments
 * @property {number | null} total
 * @property {number | null} most_points
 * @property {Team | null} team
 */

/** @typedef {{assignment?: string, reason?: string}} Purpose What the staff hand in for, and why. */

/** @typedef {(act: (purpose: Purpose) => Promise<unknown>) => Promise<unknown>} HandingIn It may ask first. */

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
 * @property {boolean} may_claim Whether a bot.toml may name other rules.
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
