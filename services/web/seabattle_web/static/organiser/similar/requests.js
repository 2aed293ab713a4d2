// The routes of hand-ins that are alike.

/** @import { Pairs, SideBySide } from "./types.js" */

import { json, orNull, path } from "../../requests.js";

/** @typedef {{contest: string, assignment: string | null}} Scope */
/** @typedef {{bot: string | null, other: string | null, built_in: string | null}} Which */

/** @type {(query: Scope, signal: AbortSignal) => Promise<Pairs>} */
export const similarPairs = (query, signal) => json("GET", path("contest", "similar"), { query, signal });

/**
 * Null if they are no pair, as when one of them has handed in another version since.
 * @type {(query: Scope & Which, signal: AbortSignal) => Promise<SideBySide | null>}
 */
export const sideBySide = (query, signal) =>
  json("GET", path("contest", "similar", "pair"), { query, signal }).catch(orNull);
