// The gateway's routes for guests. Each call takes the signal that is aborted when the viewer leaves the page.

/** @import { Challenge, Challenges, Unit } from "./types.js" */

import { Refusal, json, path } from "../requests.js";
import { say } from "../words.js";
import { canSay } from "./naming.js";
import { cannotPlay } from "./offers/asking.js";

/**
 * A guest is told what a status means for her game, where the refusal has no phrase of its own.
 * @type {(method: string, url: string, signal: AbortSignal, body?: object) => Promise<any>}
 */
const request = (method, url, signal, body) =>
  json(method, url, { signal, body }).catch((error) => {
    if (error instanceof Refusal && error.code === "not_offered")
      throw new Refusal(cannotPlay(String(error.values.name), error.values.why), error);
    if (!(error instanceof Refusal) || error.isSpecific) throw error;
    const phrase = `refused.${error.status}`;
    throw new Refusal(canSay(phrase) ? say(phrase) : say("refused.other", error.status), error);
  });

/** @type {(url: string, signal: AbortSignal, body?: object) => Promise<Challenge>} */
async function postAsGuest(url, signal, body) {
  await request("POST", path("guest"), signal);
  return request("POST", url, signal, body);
}

/** @type {(rules: string, signal: AbortSignal) => Promise<Unit[]>} */
export const randomFleet = async (rules, signal) => (await request("GET", path("rules", rules, "fleet"), signal)).units;

/** @type {(signal: AbortSignal) => Promise<Challenges>} */
export const ownGames = (signal) => request("GET", path("challenges"), signal);

/** @type {(id: string, signal: AbortSignal) => Promise<Challenge>} */
export const lookUp = (id, signal) => request("GET", path("challenges", id), signal);

/** @type {(rules: string, rival: string | null, signal: AbortSignal) => Promise<Challenge>} */
export const issue = (rules, rival, signal) => postAsGuest(path("challenges"), signal, { rules, rival });

/** @type {(id: string, signal: AbortSignal) => Promise<Challenge>} */
export const accept = (id, signal) => postAsGuest(path("challenges", id, "accept"), signal);

/** @type {(id: string, signal: AbortSignal) => Promise<Challenge>} */
export const rematch = (id, signal) => postAsGuest(path("challenges", id, "rematch"), signal);

/** @type {(id: string, signal: AbortSignal) => Promise<null>} */
export const withdraw = (id, signal) => request("DELETE", path("challenges", id), signal);
