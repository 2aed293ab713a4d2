// Every request that the page sends goes through `request`, and every refusal comes out as a `Refusal`.

import { preferences } from "./preferences.js";
import { LEAD_INS, REFUSALS } from "./refusals.js";
import { moment, number, say } from "./words.js";

/** @typedef {Record<string, unknown> | unknown[][]} Query A value that is null or undefined is left out. */
/** @typedef {{query?: Query, body?: object, signal?: AbortSignal, outlivesPage?: boolean}} Options */
/** @typedef {{status: number, body: Blob, text: string}} Answer */
/** @typedef {{status?: number, code?: string, detail?: string, values?: Record<string, unknown>}} Problem */

// With it, a 401 does not make the browser ask for a password in a dialogue of its own.
const HEADERS = { "x-requested-with": "fetch" };
const [TRIES, RETRY_MS] = [3, 1000];
// A browser refuses to carry more than 64 KiB on for a page that has closed.
const KEEPALIVE_BYTES = 60_000;
const UNANSWERED = "unanswered";
let skew = 0;

/** Why something was not done. Its message is for the viewer, in her language. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {Problem} [problem] What the arena said, unless the page itself refuses.
   */
  constructor(message, problem = {}) {
    super(message);
    this.status = problem.status ?? 422;
    this.code = problem.code;
    this.values = problem.values ?? {};
    this.detail = problem.detail ?? "";
    this.isSpecific = phraseFor(problem) !== null;
  }
}

/** @type {(phrase: string[]) => string} */
const inHerLanguage = (phrase) => phrase[Number(preferences.language === "ru")];

/**
 * Null if the code has no phrase, or the phrase needs a value that is not given.
 * @type {(problem: Problem) => string | null}
 */
export function phraseFor({ code = "", values = {} }) {
  if (!Object.hasOwn(REFUSALS, code)) return null;
  let isWhole = true;
  const phrase = inHerLanguage(REFUSALS[code]).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    isWhole &&= name in values;
    if (typeof value !== "number") return String(value);
    return name === "at" || name === "until" ? moment(value) : number(value);
  });
  return isWhole ? phrase : null;
}

/** @type {(problem: Problem) => Refusal} */
export function refusalOf(problem) {
  const { status = 422, detail } = problem;
  const kind = status < 500 ? String(status) : detail ? "trouble" : "unanswered";
  const leadIn = inHerLanguage(LEAD_INS[kind] ?? LEAD_INS.other).replace("{detail}", () => detail ?? `HTTP ${status}`);
  return new Refusal(phraseFor(problem) ?? leadIn, problem);
}

/** @type {(answer: Answer | null) => Problem} */
function problemIn(answer) {
  const status = answer?.status ?? 503;
  try {
    const { detail, code, values } = JSON.parse(answer?.text ?? "");
    // FastAPI refuses a parameter with a list of faults.
    const said = Array.isArray(detail) ? detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join("; ") : detail;
    return { status, code, values, detail: typeof said === "string" ? said : undefined };
  } catch {
    return { status }; // It is a proxy's page, or no answer at all.
  }
}

/**
 * For a `catch`, where it is no failure that the arena has no such thing.
 * @type {(error: unknown) => null}
 */
export function orNull(error) {
  if (error instanceof Refusal && error.status === 404) return null;
  throw error;
}

/**
 * For a `catch`, where a refusal is to be shown in the answer's place.
 * @type {(error: unknown) => Refusal}
 */
export function orRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** @type {(...parts: any[]) => string} */
export const path = (...parts) => `api/${parts.map(encodeURIComponent).join("/")}`;

/** @type {(url: string, query?: Query | null) => string} */
export function withQuery(url, query) {
  const pairs = Array.isArray(query) ? query : Object.entries(query ?? {});
  const given = pairs.flatMap(([name, value]) =>
    value === null || value === undefined ? [] : [[`${name}`, `${value}`]],
  );
  return given.length > 0 ? `${url}?${new URLSearchParams(given)}` : url;
}

export const serverNow = () => Date.now() + skew;

/** @type {(ms: number, signal?: AbortSignal) => Promise<void>} */
export const pause = (ms, signal) =>
  new Promise((resolve, reject) => setTimeout(() => (signal?.aborted ? reject(signal.reason) : resolve()), ms));

/** @type {(offline: boolean, words?: string) => void} */
export function showOffline(offline, words = say("offline")) {
  const banner = document.getElementById("offline");
  if (banner) Object.assign(banner, { hidden: !offline, textContent: offline ? words : "" });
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
 * The keys of the writes that have had no answer, by address and checksum.
 * @type {Record<string, string | undefined>}
 */
let unanswered = inTab((storage) => JSON.parse(storage.getItem(UNANSWERED) ?? "{}")) ?? {};

/** @param {typeof unanswered} keys */
export function keepUnanswered(keys) {
  unanswered = keys;
  inTab((storage) => storage.setItem(UNANSWERED, JSON.stringify(keys)));
}

/**
 * Tells one form from another, and is too short to give away a name or a password.
 * @type {(text: string) => number}
 */
const checksum = (text) => new TextEncoder().encode(text).reduce((sum, byte) => (sum * 257 + byte) % 65521, 0);

/**
 * Null if the arena is out of reach.
 * @type {(url: string, init: RequestInit) => Promise<Answer | null>}
 */
async function sendOnce(url, init) {
  const response = await fetch(url, init).catch(() => null);
  const bytes = await response?.arrayBuffer().catch(() => null);
  init.signal?.throwIfAborted();
  if (!response || !bytes) return null;
  // The header is good to a second or so, and only corrects a viewer's clock that is plainly wrong.
  const apart = Date.parse(response.headers.get("date") ?? "") + 1000 - Date.now();
  skew = Math.abs(apart) > 3000 ? apart : 0;
  return {
    status: response.status,
    get body() {
      return new Blob([bytes], { type: response.headers.get("content-type") ?? "" });
    },
    get text() {
      return new TextDecoder().decode(bytes);
    },
  };
}

/** @type {(url: string, init: RequestInit & {signal: AbortSignal}) => Promise<Answer>} */
async function sendUntilAnswered(url, init) {
  for (;;) {
    const answer = await sendOnce(url, init);
    const isAnswered = answer && answer.status < 500;
    const trouble = !isAnswered && problemIn(answer);
    showOffline(!isAnswered, trouble && trouble.detail ? say("retrying", refusalOf(trouble).message) : undefined);
    // Nobody asked for a read, so one that came too fast is repeated in silence.
    if (isAnswered && !(init.method === "GET" && answer.status === 429)) return answer;
    await pause(RETRY_MS, init.signal);
  }
}

/** @type {(url: string, init: RequestInit) => Promise<Answer | null>} */
async function sendFewTimes(url, init) {
  for (let tries = 1; ; tries++) {
    const answer = await sendOnce(url, init);
    if (tries === TRIES || (answer && (answer.status < 500 || problemIn(answer).detail))) return answer;
    await pause(RETRY_MS);
  }
}

/**
 * Sends a request, with its body as JSON unless that is a file's bytes.
 *
 * With a signal, it waits out an arena that is away, until that is aborted. Without one it gives up after a few
 * tries, as a form's write must, or it might happen long after she gave it up.
 * @type {(method: string, route: string, options?: Options) => Promise<Answer>}
 */
export async function request(method, route, { query, body, signal, outlivesPage } = {}) {
  const url = withQuery(route, query);
  // A POST makes something, so its key lasts until the arena has done or refused it, through a reload too. Any other
  // write replaces something, and its old key could bring back a link that has since been revoked.
  const what = method === "POST" && !signal && `${url} ${checksum(JSON.stringify(body ?? null))}`;
  const key = (what && unanswered[what]) || crypto.getRandomValues(new Uint32Array(4)).join("-");
  if (what) keepUnanswered({ ...unanswered, [what]: key });
  const sent = body instanceof Blob ? body : body && new Blob([JSON.stringify(body)], { type: "application/json" });
  const init = {
    method,
    headers: method === "GET" ? HEADERS : { ...HEADERS, "idempotency-key": key },
    body: sent,
    keepalive: outlivesPage && (sent?.size ?? 0) < KEEPALIVE_BYTES,
  };
  const answer = await (signal ? sendUntilAnswered(url, { ...init, signal }) : sendFewTimes(url, init));
  if (what && answer && answer.status < 500) keepUnanswered({ ...unanswered, [what]: undefined });
  if (answer && answer.status < 300) return answer;
  throw refusalOf(problemIn(answer));
}

/** @type {(method: string, route: string, options?: Options) => Promise<any>} */
export const json = async (...asked) => JSON.parse((await request(...asked)).text || "null");
