// A tournament's report, as the API gives it.

/**
 * @typedef {object} Standing
 * @property {number | null} rank Null if the tournament was cancelled or annulled.
 * @property {string} bot
 * @property {number} points
 * @property {number} wins
 * @property {number} losses
 * @property {number} draws
 * @property {number} forfeit_wins
 * @property {number} forfeit_losses
 * @property {number} byes
 * @property {boolean} withdrawn
 */

/** @typedef {{bots: string[], points: number[], winner: string | null}} Tie */
/** @typedef {{round: number, tiebreak: number, pairs: {bots: string[], points: number[]}[], byes: string[]}} Round */

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {string | null} title
 * @property {string} format
 * @property {string} status
 * @property {number} bots
 * @property {number} rounds
 * @property {number} playing
 * @property {string | null} leader
 * @property {Record<string, string>} [rated_as]
 * @property {boolean} annulled
 * @property {string[]} struck The standings and the crosstable leave them out. The bracket and the pairings do not.
 * @property {Standing[]} standings
 * @property {{bot: string, rival: string, points: number, rival_points: number}[] | null} crosstable
 * @property {Tie[][] | null} bracket
 * @property {Round[] | null} pairings
 */

export {};
