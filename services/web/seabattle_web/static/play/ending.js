// What a finished game offers: a rematch, the replay, or another game.

/** @import { Match } from "./match.js" */

import { poll } from "../api.js";
import { html, link, refill } from "../dom.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";
import { askingButton, goToPlay } from "./buttons.js";
import { lookUp, rematch } from "./requests.js";

/** @type {(match: Match) => {element: HTMLElement, watch: () => Promise<void>}} */
export function endingView({ challenge, status, signal }) {
  const offer = html("p", { class: "offer", role: "status" });
  const again = async () => goToPlay((await rematch(challenge.id, signal)).id);
  const element = html(
    "div",
    { class: "ending", tabindex: -1 },
    askingButton("end.rematch", again, status.warn, "main"),
    html("a", { class: "button", href: `#/games/${challenge.game}` }, say("end.replay")),
    html("a", { class: "button", href: `#/games/${challenge.game}?analysis=1` }, say("analysis.ask")),
    link(["play"], say("play.another")),
    offer,
  );
  // An offer that was withdrawn is gone.
  const find = (/** @type {string} */ id) =>
    lookUp(id, signal).catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
  const look = async () => {
    const id = (await find(challenge.id))?.rematch;
    const next = id ? await find(id) : null;
    refill(offer, next?.status === "waiting" && say(next.may_accept ? "end.offered" : "end.awaited"));
  };
  // Only a friend can offer a rematch.
  return { element, watch: async () => (challenge.rival === null ? poll(signal, look) : undefined) };
}
