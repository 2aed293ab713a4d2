// How a student's hand-in stands, in a few words.

/** @import { View } from "../kit/preact.js" */
/** @import { Student } from "./types.js" */

import { htm } from "../kit/preact.js";
import "../my-bot/phrases.js";
import { say } from "../words.js";
import "./phrases.js";

/** @type {(student: Student) => View} */
export function handInMark({ hand_in: one }) {
  if (!one) return htm`<span class="title">${say("class.none")}</span>`;
  const words = `${say("version.number", one.number)}: ${say(`version.${one.status}`)}`;
  const marks = /** @type {const} */ (["late", "gone"]).filter((mark) => one[mark]);
  return htm`<span class=${one.status}>${[words, ...marks.map((mark) => say(`class.${mark}`))].join(", ")}</span>`;
}
