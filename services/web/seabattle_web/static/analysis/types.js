// The shapes of an analysis, as the API gives it.

/** @import { Playback } from "../game/playback.js" */

/** @typedef {[number, number]} Cell */
/** @typedef {"mistake" | "blunder" | "wasted"} Mark */

/**
 * @typedef {object} Shot
 * @property {Cell} cell
 * @property {boolean} hit
 * @property {number | null} chance
 * @property {Cell | null} best
 * @property {number | null} best_chance
 * @property {Mark | null} mark
 */

/** @typedef {{seq: number, seat: number, shots: Shot[], odds: string | null}} Move */

/**
 * @typedef {object} Side
 * @property {number} shots
 * @property {number} hits
 * @property {number} weighed
 * @property {number} weighed_hits
 * @property {number} expected_hits
 * @property {number | null} mean_chance
 * @property {number | null} mean_best_chance
 * @property {number} mistakes
 * @property {number} blunders
 * @property {number} wasted
 * @property {"rules" | "effort" | "tangle" | null} gap
 */

/** @typedef {{sides: Side[], moves: Move[]}} Analysis */

/** @typedef {Playback & {events: any[], receipt: object | null, playing: boolean}} Played */

/**
 * The replay that an analysis is added to.
 * @typedef {object} Stage
 * @property {string} game
 * @property {Played} playback
 * @property {Element} table Its boards.
 * @property {AbortSignal} signal
 * @property {(isShown: boolean) => void} [onOdds] For a replay with a heat map of its own, which must then give way.
 */

export {};
