// A challenge, from the invitation to the end of its game.

import { pause } from "../api.js";
import { presets, rivals } from "../choices.js";
import { html, link } from "../dom.js";
import { awaitFriend } from "../play/invitation.js";
import { playMatch } from "../play/match.js";
import { againstWhom, rulesName } from "../play/naming.js";
import { lookUp } from "../play/requests.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";

const POLL_MS = 1000;

class CalledOff extends Error {}

/** @type {(why: string) => HTMLElement[]} */
const deadEnd = (why) => [html("p", { role: "alert" }, why), html("p", null, link(["play"], say("play.another")))];

/** @type {(main: HTMLElement, id: string, signal: AbortSignal) => Promise<void>} */
async function attend(main, id, signal) {
  const [found, all] = await Promise.all([lookUp(id, signal), presets(signal)]);
  const rules = all.find(({ name }) => name === found.rules);
  const rival = againstWhom(found.rival);
  const node = html("div");
  main.append(html("h1", null, rulesName(found.rules), html("small", null, ` ${rival}`)), node);
  document.title = `${rulesName(found.rules)} · ${say("name")}`;

  let challenge = found.status === "waiting" ? await awaitFriend(node, found, rules, signal) : found;
  // There is nothing to watch until the game exists.
  while (!challenge.mine && challenge.status === "starting") {
    node.replaceChildren(html("p", null, say("turn.starting")));
    await pause(POLL_MS, signal);
    challenge = await lookUp(id, signal);
  }
  const { game, mine } = challenge;
  if (game && !mine) return location.replace(`#/games/${game}`);
  if (!game || !(await playMatch(node, challenge, game, rules, signal))) throw new CalledOff();
}

/** @type {(main: HTMLElement, visit: {id: string, signal: AbortSignal}) => Promise<void>} */
export async function challengePage(main, { id, signal }) {
  const givenUp = new AbortController();
  try {
    await attend(main, id, AbortSignal.any([signal, givenUp.signal]));
  } catch (error) {
    givenUp.abort();
    if (error instanceof CalledOff) return main.replaceChildren(...deadEnd(say("play.calledOff")));
    if (!(error instanceof Refusal)) throw error;
    main.replaceChildren(...deadEnd((await rivals(signal)) ? error.message : say("lobby.onlyShows")));
  }
}
