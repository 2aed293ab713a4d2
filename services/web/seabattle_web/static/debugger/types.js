// The shapes of what the debugger reads.

/** @import { Cells } from "../game/heat.js" */
/** @import { Playback } from "../game/playback.js" */

/**
 * What a bot was doing: loading, making a move, thinking about one that it never made, or hearing that the game is
 * over. A log that is not divided into moves is one step, `whole`.
 * @typedef {"start" | "move" | "unanswered" | "end" | "whole"} Stage
 */

/**
 * @typedef {object} Step
 * @property {Stage} stage
 * @property {number} seq The event that it led to.
 * @property {number | null} ms
 * @property {string} [text]
 * @property {Cells | null} [cells]
 * @property {boolean} [text_is_cut]
 * @property {boolean} [cells_are_cut]
 */

/**
 * @typedef {object} Moves
 * @property {number} seat
 * @property {string | null} version The hash of the files that played. Null for a bot that its author runs.
 * @property {string[]} files
 * @property {Record<string, object>} secrets Her own, by seq, while the game is live.
 * @property {Step[]} steps
 * @property {boolean} may_be_dropped
 * @property {string} last_error
 */

/** @typedef {Playback & {events: any[], receipt: object | null, playing: boolean}} Played */

export {};
