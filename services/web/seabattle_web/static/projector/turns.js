// Which tournament a projector shows next, when it was given none.

import { get, path } from "../api.js";

const MOST_RUNNING = 20;

/** @type {(filters: object, signal: AbortSignal) => Promise<string[]>} */
const listed = async (filters, signal) =>
  (await get(path("tournaments"), filters, signal)).tournaments.map((/** @type {{id: string}} */ one) => one.id);

/** @type {(signal: AbortSignal) => Promise<string[]>} */
export const runningNow = (signal) => listed({ status: "running", stopped: false, limit: MOST_RUNNING }, signal);

/** @type {(signal: AbortSignal) => Promise<string | undefined>} */
export const newest = async (signal) => (await listed({ limit: 1 }, signal))[0];

/**
 * Those that are running take turns. One that has ended gets a last turn, for its winner.
 * @type {(signal: AbortSignal) => () => Promise<{id: string | undefined, isFiller: boolean}>}
 */
export function takingTurns(signal) {
  /** @type {string[]} */
  let queue = [];
  /** @type {string | undefined} */
  let lastEnded;
  return async () => {
    const running = await runningNow(signal);
    const finished = queue.some((id) => !running.includes(id))
      ? await listed({ status: "finished", limit: 100 }, signal)
      : [];
    const waiting = queue.filter((id) => running.includes(id) || finished.includes(id));
    const [id, ...rest] = [...running.filter((one) => !queue.includes(one)), ...waiting];
    queue = running.includes(id) ? [...rest, id] : rest;
    if (id) lastEnded = running.includes(id) ? undefined : id;
    return { id: id ?? lastEnded ?? (await newest(signal)), isFiller: !id };
  };
}
