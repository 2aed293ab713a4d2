// Whether what the viewer sees of a game is happening now.

/** @import { Playback } from "./playback.js" */

import { follow, get, path, pause } from "../api.js";
import { html, refill } from "../dom.js";
import { liveMark, stoppedMark } from "../lists.js";
import { say } from "../words.js";

/** @typedef {Playback & {receipt: object | null, events: object[], playing?: boolean, stopped?: boolean}} Followed */

const QUIET_MS = 2000;
// The page is often a move or two behind for an instant.
const NOTICEABLE_MOVES = 3;

/** @type {(game: string) => string} */
export const tournamentOf = (game) => game.replace(/-[^-]*$/, "");

/** @type {(playback: Followed) => HTMLElement | null} */
export const livenessMark = ({ receipt, stopped }) => (receipt ? null : stopped ? stoppedMark() : liveMark());

/**
 * Keeps `playback.stopped` true while nothing plays the game's tournament. It asks only when no move has come.
 * @type {(game: string, playback: Followed, signal: AbortSignal) => Promise<void>}
 */
async function watchForStop(game, playback, signal) {
  const wanted = { tournament: tournamentOf(game), live: true, limit: 1 };
  for (let seen = playback.events.length; !playback.receipt;) {
    const isQuiet = seen === playback.events.length && !document.hidden;
    const stopped = isQuiet && Boolean((await get(path("games"), wanted, signal)).games[0]?.stopped);
    if (stopped !== Boolean(playback.stopped)) playback.update({ stopped });
    seen = playback.events.length;
    await pause(QUIET_MS, signal);
  }
}

/**
 * Keeps a live game's playback up to date until the game is over.
 * @type {(game: string, playback: Followed, signal: AbortSignal, grew?: (history: object) => void) => Promise<unknown>}
 */
export function keepUp(game, playback, signal, grew) {
  const show = (/** @type {object} */ grown) => {
    playback.update(grown);
    grew?.(grown);
  };
  return Promise.all([follow(game, playback, signal, show), watchForStop(game, playback, signal)]);
}

/** @type {(playback: Followed) => HTMLElement} */
export function lagView(playback) {
  const words = html("span");
  const catchUp = html("button", { onclick: () => playback.seek(playback.events.length) }, say("catchUp"));
  const element = html("span", { class: "lag" }, words, " ", catchUp);
  playback.watch(() => {
    const behind = playback.receipt ? 0 : playback.events.length - playback.seq;
    element.hidden = behind < (playback.playing && element.hidden ? NOTICEABLE_MOVES : 1);
    refill(words, say("behind", behind));
  });
  return element;
}
