// The public API. Each call takes the signal that is aborted when the viewer leaves the page.

import { Refusal, json, path, pause, showOffline } from "./requests.js";

export { path, pause, serverNow, showOffline } from "./requests.js";

const RETRY_MS = 1000;
export const POLL_MS = 2000;
const QUIET_MS = 30_000;

export class NotFound extends Error {}

// For a `catch`, where it is no failure that the arena has no such thing.
export const orNone = (error) => (error instanceof NotFound ? null : Promise.reject(error));

// Waits out a server that is restarting.
export const get = (url, query, signal) =>
  json("GET", url, { query, signal }).catch((error) => {
    throw error instanceof Refusal && error.status === 404 ? new NotFound() : error;
  });

export async function poll(signal, look) {
  for (let first = true; ; first = false) {
    if (first || !document.hidden) await look();
    await pause(POLL_MS, signal);
  }
}

// As `poll`, but while the arena has no news it seldom looks. `look` says whether time alone may change what it saw.
export function pollForNews(signal, look) {
  let [seen, lookBy] = [null, 0];
  return poll(signal, async () => {
    const mark = lookBy ? (await get(path("news"), null, signal)).mark : null;
    if (mark === seen && Date.now() < lookBy) return;
    seen = mark;
    lookBy = (await look()) ? 0 : Date.now() + QUIET_MS;
  });
}

// Follows a stream until `take` returns true. `address` is asked again for each connection, to resume.
// A browser has six connections for a host over all its tabs, so a hidden tab gives its own up.
export function stream(address, signal, take) {
  return new Promise((resolve, reject) => {
    const ended = new AbortController();
    let source, timer;
    const close = () => {
      clearTimeout(timer);
      source?.close();
    };
    const open = () => {
      close();
      if (document.hidden) return;
      source = new EventSource(address());
      source.onopen = () => showOffline(false);
      source.onmessage = (message) => take(JSON.parse(message.data)) && end(resolve);
      // The browser's own retry gives up for good on a proxy's 502.
      source.onerror = () => {
        close();
        showOffline(true);
        timer = setTimeout(open, RETRY_MS);
      };
    };
    const end = (settle, reason) => {
      close();
      ended.abort();
      settle(reason);
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", () => end(reject, signal.reason), { signal: ended.signal });
    document.addEventListener("visibilitychange", open, { signal: ended.signal });
    open();
  });
}

export async function history(game, signal) {
  const events = [];
  for (;;) {
    const page = await get(path("games", game, "events"), { after: events.length }, signal);
    // Pages read before the game ended lack their secrets.
    if (page.receipt && events.some((event) => event.commitment && !event.secret)) return history(game, signal);
    events.push(...page.events);
    if (page.next === null) return { events, receipt: page.receipt };
  }
}

// Tells `show` of a live game's history each time that it grows, and last with its secrets and receipt.
export async function follow(game, { events, receipt }, signal, show) {
  if (receipt) return;
  await stream(
    () => `${path("games", game, "stream")}?after=${events.length}`,
    signal,
    (event) => {
      if (event.seq === events.length + 1) events.push(event);
      show({ events, receipt: null });
      return event.type === "game_finished";
    },
  );
  show(await history(game, signal));
}
