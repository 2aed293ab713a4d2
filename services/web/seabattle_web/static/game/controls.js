// Play, pause, step and scrub, by pointer and by key.

import { choice, html, refill, svg } from "../dom.js";
import { PACES, prefer, preferences } from "../preferences.js";
import { say } from "../words.js";
import { lagView } from "./liveness.js";

const ICONS = {
  first: "M3 3v10M13 3 6 8l7 5z",
  back: "M11 3 5 8l6 5",
  forward: "m5 3 6 5-6 5",
  last: "M13 3v10M3 3l7 5-7 5z",
};

// A control keeps its own keys only if it was reached by the keyboard. One that was clicked leaves them to the game.
let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("keydown", (event) => (byPointer &&= event.key !== "Tab"), true);

export function paceChoice() {
  const paces = PACES.map((pace) => [pace, say("perSecond", pace)]);
  return choice(say("pace"), paces, preferences.pace, (pace) => prefer("pace", Number(pace)));
}

function listenToKeys(actions, signal, keysIn) {
  const keys = {
    Home: actions.first,
    ArrowLeft: actions.back,
    ArrowRight: actions.forward,
    End: actions.last,
    Space: actions.toggle,
    KeyF: actions.reveal,
  };
  const onKey = (event) => {
    const ownKey =
      event.target.matches("select") || (event.code === "Space" && event.target.matches("button, summary, [type=checkbox]"));
    if (!keys[event.code] || (ownKey && !byPointer) || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target.closest("textarea, [contenteditable], input:not([type=range], [type=checkbox])")) return;
    if (ownKey) (keysIn ?? document.querySelector("main")).focus({ preventScroll: true });
    event.preventDefault();
    keys[event.code]();
  };
  (keysIn ?? document).addEventListener("keydown", onKey, { signal });
}

// `addressOf` gives the link to a move, where the game has one. With `keysIn`, the keys act only in that element.
// Any other option replaces the action of its name.
export function controlsView(playback, signal, addressOf, options = {}) {
  const { keysIn, ...own } = options;
  const actions = {
    first: () => playback.seek(1),
    back: () => playback.seek(playback.seq - 1),
    forward: () => playback.seek(playback.seq + 1),
    last: () => playback.seek(playback.events.length),
    toggle: () => playback.toggle(),
    reveal: () => playback.hasSecrets && playback.reveal(!playback.revealed),
    ...own,
  };
  listenToKeys(actions, signal, keysIn);
  const step = (name) =>
    html(
      "button",
      { onclick: actions[name], title: say(name), "aria-label": say(name) },
      svg("svg", { class: "icon", viewBox: "0 0 16 16" }, svg("path", { d: ICONS[name] })),
    );
  const toggle = html("button", { class: "toggle", onclick: actions.toggle });
  const scrub = html("input", {
    type: "range",
    min: 1,
    "aria-label": say("move"),
    oninput: () => playback.seek(Number(scrub.value)),
  });
  const place = html("span", { class: "place" });
  const reveal = html("input", { type: "checkbox", onchange: actions.reveal });
  const here = addressOf && html("a", null, say("linkHere"));
  playback.watch(() => {
    refill(toggle, say(playback.playing ? "pause" : "play"));
    refill(place, `${playback.seq} / ${playback.events.length}`);
    Object.assign(scrub, { max: playback.events.length, value: playback.seq });
    Object.assign(reveal, { checked: playback.revealed, disabled: !playback.hasSecrets });
    here?.setAttribute("href", addressOf(playback.seq));
  });
  const buttons = html(
    "span",
    { class: "buttons" },
    step("first"),
    step("back"),
    toggle,
    step("forward"),
    step("last"),
  );
  const choices = [paceChoice(), html("label", null, reveal, say("reveal")), here];
  return [
    html("div", { class: "controls transport" }, buttons, scrub, place, lagView(playback)),
    html("div", { class: "controls" }, choices, html("p", { class: "note keys" }, say("keys"))),
  ];
}
