// A game as a chart: a bar for each move, upwards for one side and downwards for the other.

/** @import { Move } from "./types.js" */

import { html, svg } from "../dom.js";
import { say } from "../words.js";
import { SIGNS, chanceOf, markOf, meanOf } from "./shots.js";

// In hundredths of the height: the axis, the tallest bar, and the row of marks beyond it.
const [AXIS, TALLEST, MARKS_AT] = [50, 36, 43];

/**
 * `show` moves its cursor. The keyboard has the replay's own controls for what a press on it does.
 * @param {Move[]} moves
 * @param {string[]} players
 * @param {(move: Move) => void} go
 * @returns {{element: Element, show: (at: number) => void}}
 */
export function chartView(moves, players, go) {
  const top = Math.max(...moves.map((move) => meanOf(move, "best_chance")));
  /** @type {(move: Move, height: number) => number} */
  const away = ({ seat }, height) => (seat ? height : -height);
  /** @type {(at: number) => string} */
  const across = (at) => `${(100 * (at + 0.5)) / moves.length}%`;
  /** @type {(name: string, field: "chance" | "best_chance", hit?: boolean) => Element} */
  const bars = (name, field, hit) => {
    const each = moves.map((move, at) => {
      const isMeant = hit === undefined || move.shots.some((shot) => shot.hit) === hit;
      return isMeant && top ? `M${at} ${AXIS}v${away(move, (TALLEST * meanOf(move, field)) / top)}h1V${AXIS}z` : "";
    });
    return svg("path", { class: name, d: each.join("") });
  };
  const signs = moves.map((move, at) => {
    const mark = markOf(move);
    return mark && svg("text", { class: mark, x: across(at), y: `${AXIS + away(move, MARKS_AT)}%` }, SIGNS[mark]);
  });
  const cursor = svg("line", { class: "shown-move", y1: "0", y2: "100%" });

  /** @param {PointerEvent} event */
  const point = ({ type, buttons, clientX }) => {
    if (type === "pointermove" && !buttons) return;
    const { left, width } = chart.getBoundingClientRect();
    go(moves[Math.max(0, Math.min(moves.length - 1, Math.floor(((clientX - left) / width) * moves.length)))]);
  };
  const chart = svg(
    "svg",
    { class: "chart", role: "img", "aria-label": say("analysis.chart"), onclick: point, onpointermove: point },
    svg(
      "svg",
      { viewBox: `0 0 ${moves.length} 100`, preserveAspectRatio: "none" },
      bars("best", "best_chance"),
      bars("missed", "chance", false),
      bars("scored", "chance", true),
    ),
    svg("line", { class: "axis", x1: "0", x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    signs,
  );
  /** @type {(name: string) => HTMLElement} */
  const key = (name) => html("span", null, html("span", { class: `key ${name}` }), say(`chart.${name}`));
  const legend = html(
    "p",
    { class: "note chart-legend" },
    html("span", null, `▲ ${players[0]}`),
    html("span", null, `▼ ${players[1]}`),
    top > 0 && [["missed", "scored", "best"].map(key), html("span", null, say("chart.top", chanceOf(top)))],
  );
  /** @param {number} at */
  const show = (at) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, across(at)));
  return { element: html("div", null, chart, legend), show };
}
