// The gateway's routes for guests. Each call takes the signal that is aborted when the viewer leaves the page.

/** @import { Challenge, Rivals, Rules, Unit } from "./types.js" */

import { askUntilAnswered, jsonOf, newKey } from "../answers.js";
import { path } from "../api.js";
import { say } from "../words.js";
import { canSay } from "./naming.js";

// Its message is for the viewer.
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} [why]
   */
  constructor(status, why = canSay(`refused.${status}`) ? say(`refused.${status}`) : say("refused.other", status)) {
    super(why);
    this.status = status;
  }
}

/** @type {(method: string, url: string, signal: AbortSignal, body?: object) => Promise<any>} */
async function request(method, url, signal, body) {
  const headers = { "content-type": "application/json", "idempotency-key": newKey() };
  const content = body && { body: JSON.stringify(body), headers };
  const answer = await askUntilAnswered(url, { method, signal, ...content });
  if (!answer.ok) throw new Refusal(answer.status);
  return jsonOf(answer);
}

/** @type {(url: string, signal: AbortSignal, body?: object) => Promise<Challenge>} */
async function postAsGuest(url, signal, body) {
  await request("POST", path("guest"), signal);
  return request("POST", url, signal, body);
}

/**
 * Null where there is no gateway.
 * @type {(signal: AbortSignal) => Promise<Rivals | null>}
 */
export const rivals = (signal) =>
  request("GET", path("rivals"), signal).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** @type {(signal: AbortSignal) => Promise<Rules[]>} */
export const presets = async (signal) => (await request("GET", path("rules"), signal)).rules;

/** @type {(rules: string, signal: AbortSignal) => Promise<Unit[]>} */
export const randomFleet = async (rules, signal) => (await request("GET", path("rules", rules, "fleet"), signal)).units;

/** @type {(signal: AbortSignal) => Promise<Challenge[]>} */
export const unfinished = async (signal) => (await request("GET", path("challenges"), signal)).challenges;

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
