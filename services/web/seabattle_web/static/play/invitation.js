// A challenge that waits for a friend, as each of the two sees it.

/** @import { Challenge, Rules } from "./types.js" */

import { pause } from "../api.js";
import { html, link, refill } from "../dom.js";
import { say } from "../words.js";
import { askingButton, button, goToPlay } from "./buttons.js";
import { rulesInBrief } from "./naming.js";
import { accept, lookUp, withdraw } from "./requests.js";

const POLL_MS = 1000;

/** @type {(id: string, signal: AbortSignal, refused: (why: string) => void) => unknown[]} */
function forHost(id, signal, refused) {
  const url = new URL(`#/play/${id}`, location.href).href;
  const address = html("input", {
    readonly: true,
    value: url,
    "aria-label": say("invite.link"),
    onfocus: () => address.select(),
  });
  const copied = html("p", { class: "note", role: "status" });
  const copy = async () => {
    address.select();
    // A page has no clipboard over plain HTTP on a network, where the older command still works.
    const done = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    refill(copied, say(done || document.execCommand("copy") ? "invite.copied" : "invite.copyYourself"));
  };
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    html("h2", null, say("invite.waiting")),
    html("p", null, say("invite.send")),
    html(
      "div",
      { class: "tools" },
      address,
      button("invite.copy", copy, "main"),
      "share" in navigator && button("invite.share", () => navigator.share({ url }).catch(() => null)),
      askingButton("invite.withdraw", () => withdraw(id, signal).then(() => goToPlay()), refused),
    ),
    copied,
    local && html("p", { class: "note" }, say("invite.local")),
  ];
}

/**
 * Gives the challenge once it waits no more.
 * @type {(node: HTMLElement, challenge: Challenge, rules: Rules | undefined, signal: AbortSignal) => Promise<Challenge>}
 */
export async function awaitFriend(node, challenge, rules, signal) {
  const { id } = challenge;
  const alert = html("p", { role: "alert" });
  const refused = (/** @type {string} */ why) => refill(alert, why);
  /** @type {(taken: Challenge) => void} */
  let seated;
  /** @type {Promise<Challenge>} */
  const accepted = new Promise((resolve) => (seated = resolve));
  const forFriend = () => [
    html("h2", null, say("invite.invited")),
    html(
      "p",
      null,
      askingButton("invite.accept", () => accept(id, signal).then(seated), refused, "main"),
    ),
  ];
  const forOthers = () => html("p", null, say("invite.reserved"), " ", link(["play"], say("play.another")));
  const part = challenge.may_accept ? forFriend() : challenge.mine ? forHost(id, signal, refused) : forOthers();
  node.replaceChildren(html("div", { class: "invitation" }, part, alert, rules && rulesInBrief(rules)));
  while (challenge.status === "waiting")
    challenge = await Promise.race([accepted, pause(POLL_MS, signal).then(() => lookUp(id, signal))]);
  return challenge;
}
