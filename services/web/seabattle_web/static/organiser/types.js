// The forms of the API's answers to the organiser, for the type checker alone.

/** @import { Contest } from "../contest/types.js" */
/** @import { Desk } from "../my-bot/types.js" */

/**
 * @typedef {object} Person
 * @property {string} name Her account.
 * @property {string | null} [title]
 * @property {string | null} [roster_id]
 * @property {string | null} [full_name]
 * @property {string | null} [family_name]
 * @property {string | null} [email]
 * @property {string | null} [login] A private way to sign in.
 */

/** @typedef {Person & {password: string}} Login */

/**
 * @typedef {object} Record What she has done.
 * @property {Desk} desk
 * @property {{status: string, number: number, at: number, late: boolean, gone: boolean} | null} hand_in What counts.
 * @property {{[assignment: string]: {points: number | null, version: string | null}}} grades
 * @property {number | null} total
 * @property {boolean} is_title_telling
 * @property {string[]} identical_to
 * @property {{rank: number | null, elo: number | null, number: number | null, opted_out: boolean, taken_off: boolean, provisional: boolean} | null} ladder
 * @property {{place: number, points: number} | null} tournament
 */

/** @typedef {Person & Record} Student */

/** @typedef {{code: string, places: number}} Link */

/** @typedef {{bot: string, number: number, at: number, counts: boolean}} Copy */

/**
 * @typedef {object} ClassList
 * @property {Contest} contest
 * @property {Desk} desk
 * @property {Link | null} sign_up
 * @property {Student[]} students
 * @property {Copy[][]} identical
 * @property {Person[]} removed
 */

/** @typedef {{dry_run?: boolean, reason?: string | null}} How An act on a deadline is rehearsed, or done. */

/** @typedef {Desk & {reopened: string[], gone: string[]}} Outcome Whose versions it thaws, and whose files are gone. */

/** @typedef {{assignment: string, check: number, low: number, high: number, doubt: string | null}} Threshold */

/**
 * @typedef {object} Saved
 * @property {Contest} contest
 * @property {string[]} added
 * @property {string[]} changed
 * @property {string[]} dropped
 * @property {Threshold[]} thresholds
 * @property {{code: string, assignment: string | null}[]} notices
 */

/**
 * @typedef {object} SiteImport What the file for Moodle or Canvas would have.
 * @property {string[]} match_by
 * @property {number} students
 * @property {(Person & {why: string})[]} left_out
 * @property {number} unfinished
 * @property {string[]} too_high
 */

/**
 * @typedef {object} Act
 * @property {number} seq
 * @property {number} at
 * @property {string} by
 * @property {string} type
 * @property {string | null} assignment
 * @property {string} text
 * @property {object} details
 * @property {boolean} ruling
 * @property {{[account: string]: number}} taken_back
 * @property {string | null} reason
 */

/** @typedef {{old: Person, new: Person, confirm: boolean}} Change */

/**
 * @typedef {object} Roster
 * @property {Person[]} students
 * @property {string[]} notes
 * @property {string[]} registered
 * @property {string[]} new
 * @property {Change[]} changed
 * @property {Person[]} missing
 * @property {boolean} private_names
 */

/**
 * @typedef {object} Forecast
 * @property {string} format
 * @property {number} games
 * @property {number} rounds
 * @property {{bot: string, local: boolean, online: boolean, problem: string | null}[]} bots Best seed first.
 * @property {number} seconds
 * @property {number} longest_seconds
 * @property {string[]} warnings
 */

/** @typedef {{id: string, title: string | null, format: string, status: string, started_at: number}} Cup */

export {};
