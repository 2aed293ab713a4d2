// The forms of the API's answers and the protocol's lines, for the type checker alone.

/** @typedef {[number, number]} Cell A column and a row, or a shift along both. */
/** @typedef {Cell[]} Unit */
/** @typedef {"line" | "joined" | "dutchman"} Shape */
/** @typedef {{kind: string, count: number, size: number, shape: Shape, zone: string}} Squadron */

/**
 * @typedef {object} Rules
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {Record<string, [number, number, number, number]>} zones
 * @property {Squadron[]} fleet
 * @property {"never" | "at_corners" | "anywhere"} touching
 * @property {number} shots
 * @property {boolean} movable
 */

/** @typedef {{guests: boolean, built_ins: string[], accounts: {name: string, title: string | null}[]}} Rivals */

/**
 * @typedef {object} Challenge
 * @property {string} id
 * @property {string} rules
 * @property {string | null} rival Null is a friend.
 * @property {"waiting" | "starting" | "playing" | "over"} status
 * @property {string | null} game
 * @property {boolean} mine
 * @property {boolean} may_accept
 * @property {string | null} rematch
 * @property {boolean} hand_in
 */

/** @typedef {{challenge: Challenge, result: "won" | "lost" | "drawn" | null, reason: string | null}} Finished */
/** @typedef {{challenges: Challenge[], finished: Finished[]}} Challenges */
/** @typedef {{name: string, title: string | null, why: string | null, checked: boolean}} Offer */

/**
 * @typedef {object} Offers
 * @property {Offer[]} hand_ins
 * @property {number} found
 * @property {Offer | null} named
 * @property {number} offered
 * @property {Record<string, number>} withheld
 */

/**
 * @typedef {object} GameEvent
 * @property {number} seq
 * @property {number} at
 * @property {string} type
 * @property {number} [seat]
 * @property {object} [secret]
 * @property {string} [result]
 * @property {Cell[]} [cells]
 * @property {number} [hits]
 */

/** @typedef {{reason: string, limit?: string | null}} Cause */
/** @typedef {Cause & {winner: number | null, tiebreak?: boolean, causes?: Cause[] | null}} Outcome */
/** @typedef {"place_fleet" | "fire" | "fire_salvo" | "move_dutchman"} Want */
/** @typedef {{type: Want, units?: Unit[], cell?: Cell, cells?: Cell[], by?: Cell}} Answer */

/**
 * @typedef {{game: string, seat: number, events: GameEvent[], revealed?: GameEvent[] | null}} News
 * @typedef {News & {type: "prompt", turn: number, want: Want, time_ms: number}} Prompt
 * @typedef {{type: "error", code: string, message: string, turn?: number | null}} ErrorLine
 * @typedef {Prompt | ErrorLine | (News & {type: "update" | "game_over"})} Line
 */

/**
 * @typedef {object} Board One side's waters, as game/state.js keeps them.
 * @property {boolean} placed
 * @property {Map<string, {cell: Cell, hit?: boolean, count?: number}>} shots
 * @property {{cells: Cell[]}[]} wrecks
 * @property {number} damage
 * @property {Unit[]} units
 * @property {Set<number>} lostDecks
 * @property {Unit[]} voyage
 */

/** @typedef {{rules: Rules, players: string[], move_ms: number}} Setup */
/** @typedef {{setup: Setup, boards: Board[], shooter: number, moving: number | null, outcome: Outcome | null}} State */

export {};
