// CSV for a spreadsheet, in which users' text stays text. `formats/spreadsheets.py` writes the same.

import { Tick } from "../kit/fields.js";
import { htm } from "../kit/preact.js";
import { say } from "../words.js";
import "./phrases.js";

/** @type {(rows: string[][], semicolons: boolean) => string} */
export function csvOf(rows, semicolons) {
  const [sign, other] = semicolons ? ";," : ",;";
  const formula = new RegExp(`(^|${other})(?=\\s*[-=+@＝＋－＠])`, "g");
  /** @param {string} text */
  const cell = (text) => {
    const inert = text.replace(formula, "$1'");
    return inert.includes(sign) || /["\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  };
  const text = rows.map((row) => `${row.map(cell).join(sign)}\r\n`).join("");
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

/** It is ticked where the browser's own language writes a half as 0,5, as her spreadsheet then likely does. */
export const Semicolons = () =>
  htm`<${Tick} name="semicolons" defaultChecked=${(0.5).toLocaleString().includes(",")}>${say("csv.semicolons")}<//>`;
