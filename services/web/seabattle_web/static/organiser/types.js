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
 * @property {string | null} [team] Her team's label.
 */

/** @typedef {{name: string, label: string | null, members: string[]}} Team Its `name` is its account. */

/** @typedef {{number: number, name: string, password: string | null}} StaffMember */

/** @typedef {{points: number | null, version: string | null, player: string, struck: boolean}} Grade */

/** @typedef {Desk & {account: string | null}} OwnDesk With the account that takes the hand-ins. */

/** @typedef {Person & {password: string}} Login */

/**
 * @typedef {object} Record What she has done.
 * @property {string} player The account whose hand-in counts for her, which may be a team's.
 * @property {OwnDesk} desk
 * @property {{status: string, number: number, at: number, late: boolean, gone: boolean} | null} hand_in What counts.
 * @property {{[assignment: string]: Grade}} grades
 * @property {number | null} total
 * @property {boolean} is_title_telling
 * @property {string[]} identical_to
 * @property {{rank: number | null, elo: number | null, number: number | null, opted_out: boolean, taken_off: boolean, provisional: boolean} | null} ladder
 * @property {{place: number, points: number} | null} tournament
 */

/** @typedef {Person & Record} Student */

/**
 * @typedef {object} Account A person's or a team's, as a tournament sees it.
 * @property {string} name
 * @property {string | null} full_name
 * @property {string[] | null} members
 * @property {string | null} barred Why it can enter none.
 * @property {{number: number, is_late: boolean} | null} hand_in The version that would play.
 */

/** @typedef {{code: string, places: number, approval: boolean}} Link */

/** @typedef {{bot: string, number: number, at: number, counts: boolean}} Copy */

/**
 * @typedef {object} ClassList
 * @property {Contest} contest
 * @property {Desk} desk
 * @property {Link | null} sign_up
 * @property {Student[]} students
 * @property {Copy[][]} identical
 * @property {Person[]} removed
 * @property {Team[]} teams
 * @property {Person[]} applicants They have signed up, and wait for approval.
 */

/** @typedef {{dry_run?: boolean, reason?: string | null}} How An act is rehearsed, or done. */

/** @typedef {{account: string, assignment: string, before: number | null, after: number | null}} GradeChange */

/**
 * @typedef {object} Verdict What one of the jury's rulings does.
 * @property {string} subject
 * @property {boolean} changed False if things were so already.
 * @property {GradeChange[]} grades
 * @property {string[]} playing The tournaments that it bears on, and does not stop.
 * @property {string | null} team Hers, if she is ruled on without it.
 * @property {string[]} still_struck The assignments that other rulings strike it from, after an undoing.
 */

/**
 * @typedef {object} TeamChange
 * @property {Team | null} team
 * @property {boolean} is_new
 * @property {{code: string, text: string, account: string, assignment: string | null}[]} notices
 * @property {GradeChange[]} grades
 */

/** @typedef {OwnDesk & {reopened: string[], gone: string[]}} Outcome Whose versions it thaws, and whose files are gone. */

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
 * @property {string[]} ungraded The assignments that it has no column for.
 */

/**
 * @typedef {object} Act
 * @property {number} seq
 * @property {number} at
 * @property {string} by
 * @property {number | null} staff Set if `by` is the name of one of the staff.
 * @property {string} type
 * @property {string | null} assignment
 * @property {string} text
 * @property {any} details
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
 * @property {{[label: string]: string[]}} teams The accounts that would join each.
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

/**
 * @typedef {object} Cup
 * @property {string} id
 * @property {string | null} title
 * @property {string} format
 * @property {string} status
 * @property {number} started_at
 * @property {boolean} annulled
 */

/**
 * @typedef {object} Usage What takes the room on the arena's disk.
 * @property {number} bytes
 * @property {{name: string, bytes: number}[]} parts
 * @property {number} packed_games
 * @property {number} unpacked_games
 * @property {number} games_a_day
 * @property {number} bytes_a_day
 * @property {number | null} free_bytes
 * @property {number} working_bytes
 * @property {number | null} days_left
 */

export {};
