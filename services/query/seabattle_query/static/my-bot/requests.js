// The gateway's routes for authors. Each call takes the signal that is aborted when the viewer leaves the page.

/** @import { Answer } from "../answers.js" */
/** @import { Desk, Offer, Parcel, Session, Trial, Version } from "./types.js" */

import { askOnce, askUntilAnswered, jsonOf, textOf } from "../answers.js";
import { path } from "../api.js";
import { canSay } from "../play/naming.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";

// With it, a 401 does not make the browser ask for a password in a dialogue of its own.
const HEADERS = { "x-requested-with": "fetch" };

/**
 * The arena's own words, which are in English. A proxy's refusal has none.
 * @type {(answer: Answer) => string}
 */
function detailOf(answer) {
  try {
    const { detail } = jsonOf(answer);
    if (typeof detail === "string") return detail;
  } catch {
    // It is a proxy's page.
  }
  return `HTTP ${answer.status}`;
}

/**
 * A read waits for an arena that is away. A write does not, or it might happen long after she gave it up.
 * What is sent goes as JSON, unless it is a file's bytes.
 * @type {(method: string, url: string, signal: AbortSignal, sent?: object) => Promise<Answer>}
 */
export async function request(method, url, signal, sent) {
  const body = sent instanceof Blob ? sent : sent && new Blob([JSON.stringify(sent)], { type: "application/json" });
  const answer = await (method === "GET" ? askUntilAnswered : askOnce)(url, { method, signal, body, headers: HEADERS });
  if (!answer) throw new Refusal(503, say("denied.503"));
  if (answer.ok) return answer;
  const { status } = answer;
  throw new Refusal(status, say(canSay(`denied.${status}`) ? `denied.${status}` : "denied.other", detailOf(answer)));
}

/** @type {(method: string, url: string, signal: AbortSignal, sent?: object) => Promise<any>} */
export const json = async (...question) => jsonOf(await request(...question));

/**
 * Null where there is no gateway.
 * @type {(signal: AbortSignal) => Promise<Session | null>}
 */
export const currentSession = (signal) =>
  json("GET", path("session"), signal).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** @type {(name: string, password: string, signal: AbortSignal) => Promise<Session>} */
export async function signIn(name, password, signal) {
  await request("POST", path("session"), signal, { name, password }).catch((error) =>
    Promise.reject(error.status === 401 ? new Refusal(401, say("signIn.wrong")) : error),
  );
  const session = await currentSession(signal);
  if (!session?.name) throw new Refusal(401, say("signIn.noCookie"));
  return session;
}

/** @type {(signal: AbortSignal) => Promise<Session>} */
export const signOut = (signal) => json("DELETE", path("session"), signal);

/** @type {(signal: AbortSignal) => Promise<Offer>} */
export const currentOffer = (signal) => json("GET", path("toolchains"), signal);

/**
 * Newest first.
 * @type {(bot: string, signal: AbortSignal) => Promise<{versions: Version[], desk: Desk}>}
 */
export const versionsOf = (bot, signal) => json("GET", path("bots", bot, "versions"), signal);

/**
 * @type {(bot: string, signal: AbortSignal) =>
 *   Promise<{trials: Trial[], left: number, an_hour: number, rivals: string[]}>}
 */
export const trialsOf = (bot, signal) => json("GET", path("bots", bot, "trials"), signal);

/** @type {(bot: string, wanted: object, signal: AbortSignal) => Promise<Trial>} */
export const startTrial = (bot, wanted, signal) => json("POST", path("bots", bot, "trials"), signal, wanted);

/** @type {(bot: string, parcel: Parcel, signal: AbortSignal) => Promise<Version>} */
export const handIn = (bot, { filename, bytes }, signal) =>
  json("POST", `${path("bots", bot, "versions")}?${new URLSearchParams({ filename })}`, signal, bytes);

/** @type {(bot: string, hash: string, signal: AbortSignal) => Promise<Version>} */
export const choose = (bot, hash, signal) => json("POST", path("bots", bot, "versions", hash, "choose"), signal);

/** @type {(bot: string, hash: string, signal: AbortSignal) => Promise<Blob>} */
export const zipOf = async (bot, hash, signal) =>
  new Blob([(await request("GET", path("bots", bot, "versions", hash, "files"), signal)).body]);

/** @type {(bot: string, game: string, signal: AbortSignal) => Promise<string>} */
export const logOf = async (bot, game, signal) => textOf(await request("GET", path("bots", bot, "logs", game), signal));
