// The forms of the API's answers about ladders, for the type checker alone.

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {string | null} title
 * @property {"running" | "resting" | "waiting" | "paused" | "closing" | "closed"} status
 * @property {string[]} rules
 * @property {string} anchor
 * @property {string} contest
 * @property {string | null} assignment
 * @property {number} bots
 * @property {number} games
 * @property {number} width
 * @property {number} max_games
 * @property {number} created_at
 * @property {number | null} closes_at
 * @property {boolean} provisional
 * @property {{games_each: number, games: number, played: number, paused: boolean, awaited: string[]} | null} closing_round
 */

/**
 * @typedef {object} Forecast
 * @property {number} games_each
 * @property {number} bots
 * @property {number} games
 * @property {number} seconds
 * @property {{bot: string, game_ms: number}[]} slowest
 * @property {string[]} untimed
 * @property {string[]} connected
 * @property {string[]} with_time
 */

/** @typedef {{wins: number, losses: number, draws: number}} Score */

/**
 * @typedef {object} Entry
 * @property {number} entry
 * @property {string} bot
 * @property {string | null} account
 * @property {string | null} title
 * @property {"built-in" | "hand-in" | "connection"} kind
 * @property {string | null} version
 * @property {number | null} number
 * @property {number} entered_at
 * @property {number | null} elo Null before its first games.
 * @property {number | null} low Null if no games bound it, as is `high`.
 * @property {number | null} high
 * @property {number} games
 * @property {boolean} settled
 * @property {boolean} provisional
 */

/** @typedef {Entry & Score} Version */
/** @typedef {Version & {rank: number | null}} Standing */
/** @typedef {{bot: string, rival: string, games: number, points: number, expected: number}} Pairing */
/** @typedef {Record<"opted_out" | "taken_off" | "struck", string[]>} Absent The accounts that have no row. */
/** @typedef {{account: string, number: number, elo: number | null}} RatedApart */
/** @typedef {Summary & Absent & {standings: Standing[], unexplained: Pairing[], rated_apart: RatedApart[]}} Report */
/** @typedef {{game: string, entry: number, rival: string, reason: string, finished_at: number}} Loss */

/**
 * @typedef {object} Career
 * @property {string} ladder
 * @property {string} bot
 * @property {number | null} rank
 * @property {boolean} opted_out
 * @property {boolean} struck
 * @property {number} current The entry that plays.
 * @property {number} entry The one whose `rivals` these are.
 * @property {Version[]} versions
 * @property {(Score & {rival: string, elo: number | null})[]} rivals
 * @property {Loss[]} losses
 */

export {};
