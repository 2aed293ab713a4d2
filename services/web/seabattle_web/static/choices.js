// The rules and rivals that the arena offers to a form.

/** @import { Rivals, Rules } from "./play/types.js" */

import { json, orNull, path } from "./requests.js";

/**
 * Null where there is no gateway.
 * @type {(signal: AbortSignal) => Promise<Rivals | null>}
 */
export const rivals = (signal) => json("GET", path("rivals"), { signal }).catch(orNull);

/** @type {(signal: AbortSignal) => Promise<Rules[]>} */
export const presets = async (signal) => (await json("GET", path("rules"), { signal })).rules;
