// The lines above the boards: whose turn it is, the player's clock, and the latest news or slip.

import { html, refill } from "../dom.js";
import { say } from "../words.js";

const HURRY_MS = 30_000;

/** @type {(ms: number) => string} */
export function minutes(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function statusView() {
  const headline = html("h2", { class: "headline", "aria-live": "polite" });
  const clock = html("span", { class: "time-left", role: "timer", title: say("play.clock") });
  const news = html("p", { class: "news", role: "status" });
  let told = "";
  /** @type {(text: string, slip: boolean) => void} */
  const show = (text, slip) => {
    news.classList.toggle("slip", slip);
    refill(news, text);
  };
  return {
    /** @type {HTMLElement} */
    element: html("div", { class: "status" }, headline, clock, news),
    /** @type {(text: string) => void} */
    head: (text) => refill(headline, text),
    /** @type {(text: string) => void} */
    tell: (text) => show((told = text), false),
    /** @type {(text: string) => void} */
    warn: (text) => show(text, true),
    // Back from a warning to what was told before it.
    calm: () => show(told, false),
    /** @type {(ms: number | null, friendsMs: number | null) => void} */
    time: (ms, friendsMs) => {
      clock.classList.toggle("hurry", ms !== null && ms < HURRY_MS);
      refill(clock, ms !== null ? minutes(ms) : friendsMs !== null && say("play.friendsClock", minutes(friendsMs)));
    },
  };
}
