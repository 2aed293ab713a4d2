// The forms of the API's answers to the organiser, for the type checker alone.

/** @import { Desk } from "../my-bot/types.js" */

/**
 * @typedef {object} Person
 * @property {string} name Her account.
 * @property {string | null} [title]
 * @property {string | null} [roster_id]
 * @property {string | null} [full_name]
 * @property {string | null} [email]
 */

/** @typedef {Person & {password: string}} Login */

/**
 * @typedef {object} Record What she has done.
 * @property {Desk} desk
 * @property {{status: string, number: number, at: number, late: boolean, gone: boolean} | null} hand_in What counts.
 * @property {boolean} is_title_telling
 * @property {string[]} identical_to
 * @property {{rank: number | null, elo: number | null, number: number | null, opted_out: boolean, taken_off: boolean, provisional: boolean} | null} ladder
 * @property {{place: number, points: number} | null} tournament
 */

/** @typedef {Person & Record} Student */

/** @typedef {{code: string, places: number}} Link */

/** @typedef {{bot: string, number: number, at: number, counts: boolean}} Copy */

/** @typedef {{desk: Desk, sign_up: Link | null, students: Student[], identical: Copy[][], removed: Person[]}} ClassList */

/** @typedef {{old: Person, new: Person, confirm: boolean}} Change */

/**
 * @typedef {object} Roster
 * @property {Person[]} students
 * @property {string[]} notes
 * @property {string[]} registered
 * @property {string[]} new
 * @property {Change[]} changed
 * @property {Person[]} missing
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
