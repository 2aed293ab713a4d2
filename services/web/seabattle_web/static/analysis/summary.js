// Each side's firing over the whole game.

/** @import { Mark, Side } from "./types.js" */

import { html, table } from "../dom.js";
import { number, say } from "../words.js";
import { SIGNS, chanceOf } from "./shots.js";

/** @type {[Mark, "mistakes" | "blunders" | "wasted"][]} */
const COUNTS = [
  ["mistake", "mistakes"],
  ["blunder", "blunders"],
  ["wasted", "wasted"],
];

/**
 * A count of marks is a button, which goes to the next of them.
 * @type {(sides: Side[], players: string[], toNext: (seat: number, mark: Mark) => void) => unknown[]}
 */
export function summaryView(sides, players, toNext) {
  /** @type {(name: string, value: (side: Side, seat: number) => unknown) => unknown[]} */
  const row = (name, value) => [html("span", { class: "wraps" }, name), ...sides.map(value)];
  /** @type {(chance: number | null) => string} */
  const mean = (chance) => (chance === null ? "–" : chanceOf(chance));
  const odds = [
    row(say("summary.expected"), (side) =>
      side.weighed ? number(side.expected_hits, { maximumFractionDigits: 1 }) : "–",
    ),
    row(say("summary.chance"), (side) => mean(side.mean_chance)),
    row(say("summary.best"), (side) => mean(side.mean_best_chance)),
  ];
  const marks = COUNTS.map(([mark, field]) =>
    row(`${SIGNS[mark]} ${say(`summary.${field}`)}`, (side, seat) => {
      const title = say("summary.next", players[seat], say(`mark.${mark}`));
      return side[field] && html("button", { title, onclick: () => toNext(seat, mark) }, side[field]);
    }),
  );
  const rows = [
    row(say("summary.shots"), (side) => side.shots),
    row(say("summary.hits"), (side) => side.hits),
    ...(sides.some((side) => side.weighed) ? odds : []),
    ...marks,
  ];
  const gaps = sides.map(({ gap, shots, weighed, weighed_hits }, seat) => {
    const rest = weighed > 0 && ` ${say("summary.rest", weighed_hits)}`;
    const why = gap && say("summary.gap", players[seat], shots - weighed, say(`gap.${gap}`));
    return why && html("p", { class: "note" }, why, rest);
  });
  return [table([say("summary.whole"), ...players.map((name) => `>${name}`)], rows, { class: "summary" }), gaps];
}
