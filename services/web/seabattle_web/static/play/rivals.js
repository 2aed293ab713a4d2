// The choice of a rival. The chosen one stays on the screen when it cannot play, and says why.

/** @import { Option } from "./picker.js" */
/** @import { Offer, Offers, Rivals } from "./types.js" */

import { rivals } from "../choices.js";
import { VERBATIM, html, refill } from "../dom.js";
import { number, say } from "../words.js";
import { canSay, capital } from "./naming.js";
import { handIns } from "./offers/asking.js";
import { Picker } from "./picker.js";

// No bot's name has a space.
const FRIEND = "a friend";
const TYPING_MS = 200;

/** @type {(value: string, why: string) => Option} */
const withheld = (value, why) => ({
  value,
  title: value,
  note: say("rival.notNow", say(`whyNot.${why}`)),
  isWithheld: true,
});

/** @type {(offer: Offer) => Option} */
function handInOption({ name, title, why, checked }) {
  if (why) return withheld(`@${name}`, why);
  const note = [title, !checked && say("rival.unchecked")].filter(Boolean).join(" · ");
  return { value: `@${name}`, title: `@${name}`, note };
}

/** @type {(rivals: Rivals, chosen: string) => Option[]} */
function liveOptions({ built_ins, accounts }, chosen) {
  const isGone = chosen !== FRIEND && !chosen.startsWith("@") && !built_ins.includes(chosen);
  return [
    ...(isGone ? [withheld(chosen, canSay(`rival.${chosen}`) ? "no_worker" : "unknown")] : []),
    ...built_ins.map((bot) => ({ value: bot, title: bot, note: canSay(`rival.${bot}`) ? say(`rival.${bot}`) : null })),
    { value: FRIEND, title: capital(say("play.friend")), note: say("rival.friend") },
    ...accounts.map(({ name, title }) => ({
      value: `@${name}`,
      title: `@${name}`,
      note: title || say("rival.account"),
    })),
  ];
}

/** @type {(offers: Offers, search: string) => HTMLElement[]} */
function summaryOf({ hand_ins: shown, found, offered, withheld: reasons }, search) {
  const counts = Object.entries(reasons).map(([why, count]) => `${number(count)} (${say(`whyNot.${why}`)})`);
  const lines = [
    search && found === 0 && say("lobby.noneFound"),
    !search && offered + counts.length === 0 && say("lobby.noHandIns"),
    found > shown.length && say("lobby.more", number(shown.length), number(found)),
    !search && counts.length > 0 && say("lobby.withheld", counts.join("; ")),
  ];
  return lines.filter(Boolean).map((line) => html("p", { class: "note" }, line));
}

/**
 * `rules` gives the chosen preset, and `wanted` is a rival that the address names. `look` brings it up to date.
 * @param {() => string} rules
 * @param {string | null} wanted
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function rivalChoice(rules, wanted, changed, signal) {
  const picker = new Picker("rival", "hunter", changed);
  if (wanted) picker.value = wanted.slice(0, 50);
  const [live, handedIn] = [html("div", { class: "options" }), html("div", { class: "options", id: "hand-ins" })];
  const summary = html("div", { role: "status" });
  let [asked, timer] = [0, 0];

  const look = async () => {
    const [turn, search, chosen] = [++asked, field.value.trim(), picker.value];
    const name = chosen.startsWith("@") ? chosen.slice(1) : undefined;
    const [now, offers] = await Promise.all([rivals(signal), handIns({ rules: rules(), search, name }, signal)]);
    if (turn < asked || chosen !== picker.value || !now || !offers) return;
    const { hand_ins: found, named } = offers;
    const shown = named && !found.some((one) => one.name === name) ? [named, ...found] : found;
    // An account whose connected bot is free plays by that.
    const others = shown.filter((one) => !now.accounts.some((account) => account.name === one.name));
    picker.fill(live, liveOptions(now, chosen));
    picker.fill(handedIn, others.map(handInOption));
    refill(summary, summaryOf(offers, search));
  };
  const lookSoon = (ms = 0) => {
    clearTimeout(timer);
    timer = window.setTimeout(() => look().catch((error) => signal.aborted || Promise.reject(error)), ms);
  };
  const field = html("input", { type: "search", maxlength: 200, ...VERBATIM, oninput: () => lookSoon(TYPING_MS) });
  const finder = [html("h3", null, say("lobby.handIns")), html("label", { class: "finder" }, say("lobby.find"), field)];
  return {
    element: picker.fieldset(say("lobby.rival"), live, finder, handedIn, summary),
    /** Null is a friend. */
    value: () => (picker.value === FRIEND ? null : picker.value),
    look,
    lookSoon,
  };
}
