// What is said of a shot.

/** @import { Mark, Move, Shot } from "./types.js" */

import { html } from "../dom.js";
import { cellName, number, say } from "../words.js";
import "./phrases.js";

/** Each mark has a sign of its own, so none depends on colour. The gravest is first. */
export const SIGNS = { wasted: "⊘", blunder: "??", mistake: "?" };
export const MARKS = /** @type {Mark[]} */ (Object.keys(SIGNS));

/** @type {(chance: number) => string} */
export const chanceOf = (chance) =>
  number(chance, { style: "percent", maximumFractionDigits: chance < 0.1 || chance > 0.99 ? 1 : 0 });

/** @type {(move: Move) => Mark | undefined} */
export const markOf = ({ shots }) => MARKS.find((mark) => shots.some((shot) => shot.mark === mark));

/** @type {(move: Move, field: "chance" | "best_chance") => number} */
export const meanOf = ({ shots }, field) => shots.reduce((sum, shot) => sum + (shot[field] ?? 0), 0) / shots.length;

/** @type {(shot: Shot) => boolean} */
export const hasBetter = ({ chance, best_chance }) => chanceOf(best_chance ?? 0) !== chanceOf(chance ?? 0);

/** @type {(mark: Mark) => HTMLElement} */
const signOf = (mark) =>
  html("span", { class: `sign ${mark}`, role: "img", title: say(`mark.${mark}`) }, SIGNS[mark]);

/**
 * For the list of moves.
 * @type {(move: Move) => HTMLElement}
 */
export function noteOn({ shots }) {
  const notes = shots.map(({ chance, mark }) =>
    html("span", null, chance !== null && chanceOf(chance), mark && signOf(mark)),
  );
  return html("span", { class: "chances" }, notes.map((note, at) => [at && note.firstChild ? " · " : " ", note]));
}

/** @type {(shot: Shot) => HTMLElement} */
export function verdictOn(shot) {
  const { cell, hit, chance, best, best_chance, mark } = shot;
  const fired = `${cellName(cell)} ${say(hit ? "analysis.hit" : "result.miss")}`;
  const better = best && hasBetter(shot) && say("analysis.better", cellName(best), chanceOf(best_chance ?? 0));
  return html(
    "span",
    { class: "shot" },
    chance === null ? say("analysis.noOdds", fired) : say("analysis.chance", fired, chanceOf(chance)),
    mark && [" ", html("b", { class: mark }, `${SIGNS[mark]}\u00a0${say(`mark.${mark}`)}.`)],
    best && ` ${better || say("analysis.noBetter")}`,
  );
}
