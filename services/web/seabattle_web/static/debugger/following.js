// Hooks that keep up with one game of hers, from before it begins until its log has come.

/** @import { Moves, Played } from "./types.js" */

import { get, history, orNone, path, pause, serverNow } from "../api.js";
import { keepUp } from "../game/liveness.js";
import { Playback } from "../game/playback.js";
import { useLoad } from "../kit/loading.js";
import { useLayoutEffect, useRef, useState } from "../kit/preact.js";
import { json } from "../requests.js";

const [WAIT_SECONDS, AGAIN_MS] = [20, 250];
// A worker sends a log just after the game's end, and again if the bot prints more. Then it may have to retry.
const [LOOKS_MS, JUST_ENDED_MS] = [[150, 400, 1200, 4000, 10_000], 30_000];
const OPENING = ["game_started", "fleet_placed", "command_rejected"];

/** @type {(game: string, signal: AbortSignal) => Promise<void>} */
async function untilBegun(game, signal) {
  const asked = { limit: 1, wait: WAIT_SECONDS };
  while (!(await get(path("games", game, "events"), asked, signal).catch(orNone))) await pause(AGAIN_MS, signal);
}

/**
 * There is nothing to watch before the first shot, so that is shown as soon as it exists.
 * @param {Played} playback
 */
function skipOpening(playback) {
  let isDone = false;
  playback.watch(() => {
    if ((isDone ||= !playback.playing)) return;
    const first = playback.events.findIndex(({ type }) => !OPENING.includes(type)) + 1;
    isDone = first > 0;
    if (playback.seq < (first || playback.events.length)) playback.update({ seq: first || playback.events.length });
  });
}

/**
 * Gives the game's playback once it has begun, and draws its component again whenever that changes.
 * With `seq`, it stands at that event.
 * @type {(game: string, seq?: number) => {playback: Played, signal: AbortSignal} | undefined}
 */
export function usePlayback(game, seq) {
  const [, redraw] = useState({});
  const open = async (/** @type {AbortSignal} */ signal) => {
    await untilBegun(game, signal);
    const start = seq ? { seq, playing: false } : {};
    const playback = /** @type {Played} */ (new Playback(await history(game, signal), signal, start));
    skipOpening(playback);
    return { playback, signal };
  };
  const [opened] = useLoad(open, [game]);
  useLayoutEffect(() => opened?.playback.watch(() => redraw({})), [opened]);
  useLoad(async (signal) => opened && keepUp(game, opened.playback, signal), [opened]);
  return opened;
}

/**
 * Gives what only she may see of the game, and puts her secrets into its events while it is live.
 * @type {(bot: string, game: string, playback: Played) => Moves | undefined}
 */
export function useMoves(bot, game, playback) {
  const { events, receipt } = playback;
  const secrets = events.filter(({ commitment, seat }) => commitment && events[0].players[seat] === bot).length;
  const looks = useRef(0);
  const restMs = () =>
    receipt && serverNow() - events.at(-1).at < JUST_ENDED_MS ? (LOOKS_MS[looks.current++] ?? null) : null;
  /** @type {(signal: AbortSignal) => Promise<Moves>} */
  const load = (signal) => json("GET", path("bots", bot, "moves", game), { signal });
  const [moves] = useLoad(load, [bot, game, receipt ? "over" : secrets], restMs);
  useLayoutEffect(() => {
    for (const event of playback.events) event.secret ??= moves?.secrets[event.seq];
    playback.update({});
  }, [moves]);
  return moves;
}
