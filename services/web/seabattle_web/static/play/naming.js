// Units, faults, rivals and rules in the viewer's words.

/** @import { Fault } from "./legality.js" */
/** @import { Rules, Squadron, Unit } from "./types.js" */

import { fleetLeft } from "../game/board.js";
import { html } from "../dom.js";
import { PHRASES } from "../phrases.js";
import { cellName, say, term } from "../words.js";
import { inReadingOrder } from "./cells.js";
import { flawOf } from "./legality.js";
import "./phrases.js";

/** @type {(key: string) => boolean} */
export const canSay = (key) => key in PHRASES;

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(unit: Unit) => string} */
export function unitName(unit) {
  const names = inReadingOrder(unit).map(cellName);
  return names.length > 1 && !flawOf(unit, "line") ? `${names[0]}–${names.at(-1)}` : names.join(" ");
}

/** @type {(squadron: Squadron) => string} */
export const squadronName = ({ kind, size }) => say("play.squadron", term("kind", kind), size);

/** @type {(fault: Fault) => string} */
export function explain({ why, units, squadron }) {
  const names = units.map(unitName);
  if (!squadron) return say(`fault.${why}`, ...names);
  return say(`fault.${why}`, names[0], term("kind", squadron.kind), term("within", squadron.zone));
}

/** @type {(rival: string | null) => string} */
export const rivalName = (rival) => rival?.replace(/^@/, "") ?? say("play.friend");

/** @type {(rival: string | null) => string} */
export const againstWhom = (rival) => (rival ? say("play.against", rivalName(rival)) : say("play.withFriend"));

/** @type {(name: string) => string} */
export const rulesName = (name) => capital(term("rules", name));

/**
 * A preset's fleet in pictures, and its rules in a few lines.
 * @type {(rules: Rules) => HTMLElement}
 */
export function rulesInBrief(rules) {
  /** @type {string[]} */
  const lines = canSay(`brief.${rules.name}`) ? say(`brief.${rules.name}`).split("\n") : [];
  const [, pictures] = fleetLeft({ ...rules, shots: 1 }, { damage: 0, wrecks: [] });
  const points = lines.map((line) => html("li", null, line));
  return html("div", { class: "brief" }, pictures, html("ul", null, points));
}
