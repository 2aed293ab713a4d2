// The gateway's routes for authors. Each call takes the signal that is aborted when the viewer leaves the page.

/** @import { Answer } from "../answers.js" */
/** @import { Desk, Offer, Parcel, Session, Trial, Version } from "./types.js" */

import { askOnce, askUntilAnswered, jsonOf, newKey, textOf } from "../answers.js";
import { path, pause } from "../api.js";
import { canSay } from "../play/naming.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";

// With it, a 401 does not make the browser ask for a password in a dialogue of its own.
const HEADERS = { "x-requested-with": "fetch" };
const [TRIES, RETRY_MS] = [3, 1000];
const UNANSWERED = "unanswered";

// What an author's other tabs show is as private as what this one does.
const tabs = new BroadcastChannel("session");
tabs.onmessage = () => /^#\/(my-bot|organiser|ladders)/.test(location.hash) && location.reload();

/**
 * The arena's own words, which are in English. A proxy's refusal has none.
 * @type {(answer: Answer) => string | null}
 */
function detailOf(answer) {
  try {
    const { detail } = jsonOf(answer);
    if (typeof detail === "string") return detail;
  } catch {
    // It is a proxy's page.
  }
  return null;
}

/**
 * Tells one form from another, and is too short to give away a name or a password.
 * @type {(text: string) => number}
 */
const checksum = (text) => new TextEncoder().encode(text).reduce((sum, byte) => (sum * 257 + byte) % 65521, 0);

/**
 * Tries a write a few times. A POST makes something, so its key lasts until the arena has done or refused it,
 * through other writes and a reload too. Any other write replaces something, and its old key could bring back
 * a link that has since been revoked.
 * @type {(url: string, question: import("../answers.js").Question, sent?: object) => Promise<Answer | null>}
 */
async function write(url, question, sent) {
  const what = `${question.method} ${url} ${checksum(JSON.stringify(sent ?? null))}`;
  const key = unanswered[what] ?? newKey();
  if (question.method === "POST") keepUnanswered({ ...unanswered, [what]: key });
  for (let tries = 1; ; tries++) {
    const answer = await askOnce(url, { ...question, headers: { ...HEADERS, "idempotency-key": key } });
    if (answer && answer.status < 500) keepUnanswered({ ...unanswered, [what]: undefined });
    if (tries === TRIES || (answer && (answer.status < 500 || detailOf(answer)))) return answer;
    await pause(RETRY_MS, question.signal);
  }
}

/**
 * The keys of the writes that have had no answer, by method, address and checksum.
 * @type {Record<string, string | undefined>}
 */
let unanswered = inTab((storage) => JSON.parse(storage.getItem(UNANSWERED) ?? "{}")) ?? {};

/** @param {typeof unanswered} keys */
function keepUnanswered(keys) {
  unanswered = keys;
  inTab((storage) => storage.setItem(UNANSWERED, JSON.stringify(keys)));
}

/** @type {<T>(use: (storage: Storage) => T) => T | null} */
function inTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // The browser may forbid storage.
  }
}

/**
 * A read waits for an arena that is away. A write does not, or it might happen long after she gave it up.
 * What is sent goes as JSON, unless it is a file's bytes.
 * @type {(method: string, url: string, signal: AbortSignal, sent?: object) => Promise<Answer>}
 */
export async function request(method, url, signal, sent) {
  const body = sent instanceof Blob ? sent : sent && new Blob([JSON.stringify(sent)], { type: "application/json" });
  const question = { method, signal, body, headers: HEADERS };
  const answer = await (method === "GET" ? askUntilAnswered(url, question) : write(url, question, sent));
  if (answer?.ok) return answer;
  const [status, detail] = [answer?.status ?? 503, answer && detailOf(answer)];
  if (status >= 500) throw new Refusal(503, detail ? say("denied.failed", detail) : say("denied.unknown"));
  const phrase = canSay(`denied.${status}`) ? `denied.${status}` : "denied.other";
  throw new Refusal(status, say(phrase, detail ?? `HTTP ${status}`));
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

/** @type {(signal: AbortSignal) => Promise<void>} */
export async function signOut(signal) {
  await request("DELETE", path("session"), signal);
  keepUnanswered({}); // A key can stand for a password.
  tabs.postMessage("ended");
}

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
