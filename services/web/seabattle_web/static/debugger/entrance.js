// The way from a game's public screen to the debugger, for those who may go there.

import { html } from "../dom.js";
import { handInMark } from "../hashes.js";
import { json, orNull, path } from "../requests.js";
import { say } from "../words.js";
import { debugAddress } from "./addresses.js";

/**
 * Gives a link for each player that is the viewer's own, or a hand-in if she is of the staff.
 * Each opens at the move where `seqOf` says that she stands, if she does.
 * @param {{game: string, players: string[], versions?: (string | null)[]}} setup
 * @param {() => number | false} seqOf
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement[]>}
 */
export async function debugLinks({ game, players, versions }, seqOf, signal) {
  const session = await json("GET", path("session"), { signal }).catch(orNull);
  const isStaff = session?.organiser || session?.staff_of;
  const isOwn = (/** @type {string} */ bot) => session?.person && [session.name, session.person].includes(bot);
  const hers = players.filter((bot, seat) => (isStaff ? handInMark(versions?.[seat]) : isOwn(bot)));
  return hers.map((bot) => {
    const aim = () => link.setAttribute("href", debugAddress(bot, game, seqOf() || undefined));
    const link = html("a", { href: debugAddress(bot, game), onclick: aim }, say("debugOf", bot));
    return link;
  });
}
