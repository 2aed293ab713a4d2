// Requests to the gateway, whose refusals matter as much as what it gives.

import { pause, showOffline } from "./api.js";

/** @typedef {RequestInit & {method: string, signal: AbortSignal}} Question */
/** @typedef {{ok: boolean, status: number, body: ArrayBuffer}} Answer */

const RETRY_MS = 1000;

/** @type {(answer: Answer) => string} */
export const textOf = ({ body }) => new TextDecoder().decode(body);

/** @type {(answer: Answer) => any} */
export const jsonOf = (answer) => JSON.parse(textOf(answer) || "null");

/**
 * Sent as the Idempotency-Key, it lets a write be sent again without being done twice.
 * @type {() => string}
 */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Null if the arena is out of reach.
 * @type {(url: string, question: Question) => Promise<Answer | null>}
 */
export async function askOnce(url, question) {
  const response = await fetch(url, question).catch(() => null);
  const body = await response?.arrayBuffer().catch(() => null);
  question.signal.throwIfAborted();
  return response && body ? { ok: response.ok, status: response.status, body } : null;
}

/**
 * Waits out an arena that is restarting.
 * @type {(url: string, question: Question) => Promise<Answer>}
 */
export async function askUntilAnswered(url, question) {
  for (;;) {
    const answer = await askOnce(url, question);
    const isAnswered = answer && answer.status < 500;
    showOffline(!isAnswered);
    // Nobody asked for a read, so one that came too fast is repeated in silence.
    if (isAnswered && !(question.method === "GET" && answer.status === 429)) return answer;
    await pause(RETRY_MS, question.signal);
  }
}
