// The forms of the API's public answers about contests, for the type checker alone.

/** @typedef {"upcoming" | "open" | "closed" | "grading" | "graded"} Stage */

/** @typedef {string | {name: string}} Rules A preset's name, or a whole ruleset. */

/** @typedef {{rival: string, games: number, wins: number, points: number}} Check */

/**
 * @typedef {object} Terms What an assignment is for its author and for the public alike.
 * @property {string} name
 * @property {string | null} title
 * @property {Rules[]} rules
 * @property {number | null} opens
 * @property {number | null} deadline
 * @property {number} move_ms
 * @property {number | null} game_ms
 * @property {boolean | null} built_ins
 * @property {number | null} most_points
 * @property {Stage} status
 */

/**
 * @typedef {object} Progress Of its players, so many still have more time, are frozen, and are graded.
 * @property {string | null} ladder_name
 * @property {number} players A team is one.
 * @property {number} extended
 * @property {number} frozen
 * @property {number} graded
 * @property {string[]} struck The accounts that are disqualified from it.
 */

/** @typedef {{above: Record<string, number>, games: number}} Marks */

/** @typedef {Terms & Progress & {checks: Check[], ladder: Marks | null}} Assignment */

/**
 * @typedef {object} Contest
 * @property {string} name
 * @property {string | null} title
 * @property {string | null} zone
 * @property {boolean} challenges
 * @property {number} accounts It counts people.
 * @property {number | null} most_points
 * @property {string} present The assignment that is due next, or else the last.
 * @property {Assignment[]} assignments
 * @property {string[]} struck The accounts that are disqualified from all of it.
 * @property {string[]} annulled The ids of tournaments.
 */

/** @typedef {{contests: Contest[], usual: string}} Contests */

export {};
