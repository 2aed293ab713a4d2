// The open ladders that a version stays off, and why.

/** @import { Absence, Version } from "./types.js" */

import { html } from "../dom.js";
import { say, term } from "../words.js";

/** @type {(number: number, absence: Absence) => HTMLElement} */
function absenceLine(number, { ladder, check, instead }) {
  const why = check
    ? [
        html("span", { class: "rejected" }, say("off.stays", number, ladder)),
        " ",
        say(`off.${check.outcome}`, term("rules", check.rules)),
      ]
    : say("off.waits", number, ladder);
  const problem = check?.problem && html("span", { class: "note", lang: "en" }, ` (${check.problem})`);
  return html("p", { class: "absence" }, why, problem, instead !== null && ` ${say("off.instead", instead)}`);
}

/** @type {(version: Version) => HTMLElement[]} */
export const absenceLines = ({ number, stays_off }) => stays_off.map((absence) => absenceLine(number, absence));
