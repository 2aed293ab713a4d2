// What the arena says of hand-ins that are alike. The use cases' docstrings explain the fields.

/**
 * @typedef {object} Side
 * @property {string} bot
 * @property {string | null} contest Null for a built-in.
 * @property {number | null} number
 * @property {number | null} at
 * @property {string[]} assignments
 * @property {boolean} withheld
 */

/** @typedef {{bots: string[], share: number, first: string | null, sides: Side[]}} Pair */
/** @typedef {{bot: string, number: number, why: string}} Uncompared */
/** @typedef {{versions: number, others: number, pairs: Pair[], unlisted: number, uncompared: Uncompared[]}} Pairs */
/** @typedef {{file: number, first: number, last: number}} Passage */
/** @typedef {{files: {path: string, text: string}[], passages: Passage[]}} Code */
/** @typedef {{pair: Pair, code: (Code | null)[]}} SideBySide */

export {};
