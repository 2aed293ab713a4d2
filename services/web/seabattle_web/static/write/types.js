// The forms of the API's answers about drafts and runs, for the type checker alone.

/**
 * @typedef {object} Source
 * @property {string} path
 * @property {string | null} text Null for a data file or a large one, which is kept but not edited.
 * @property {number} size
 */

/** @typedef {Source & {revision: number, at: number, by: string | null}} DraftFile `by` is null for the staff. */

/**
 * @typedef {object} Stored
 * @property {number} revision
 * @property {DraftFile[] | null} files Null if nothing has changed.
 * @property {number | null} earlier_at
 */

/** @typedef {{path: string, text: string | null, base: number}} Change A null text deletes the file. */

/** @typedef {{version: string} | {language: string} | {earlier: true}} Origin What a draft can start from. */

/**
 * @typedef {object} Edit What she has typed in a file, until the arena has it.
 * @property {string} text
 * @property {number} base The revision of the file that she began from.
 * @property {string} before That revision's text.
 * @property {string[]} sent Texts that went unanswered, and that the arena may have taken.
 */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {number} at
 * @property {number} revision
 * @property {string} rival
 * @property {string} rules
 * @property {number} games
 * @property {"waiting" | "building" | "failed" | "started" | "cancelled"} status
 * @property {string} log
 * @property {number | null} ahead
 */

/** @typedef {{runs: Run[], left: number, an_hour: number, rivals: string[]}} Runs */

/**
 * A place in her files. Lines and columns count from 1, and line 0 only brings the file into view.
 * @typedef {{path: string, line?: number, column?: number}} Spot
 */

/** @typedef {(file: string, line: number, column?: number) => void} Go */

export {};
