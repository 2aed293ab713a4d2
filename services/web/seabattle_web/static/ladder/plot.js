// A bot's rating over its versions, each with its interval.

/** @import { Version } from "./types.js" */

import { svg } from "../dom.js";
import { interval } from "../standings.js";
import { say, signed } from "../words.js";
import { eloOf, versionName } from "./naming.js";

const HEIGHT = 240;
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 8, 12, 26];
const STEPS = [10, 25, 50, 100, 200, 500, 1000];
const MOST_LINES = 6;
const LABEL_WIDTH = 44;

/**
 * The scale takes in the anchor, at 0.
 * @type {(versions: Version[]) => {lines: number[], y: (elo: number) => number}}
 */
function scaleOf(versions) {
  const ends = versions.flatMap(({ elo, low, high }) => [elo ?? 0, low ?? 0, high ?? 0]);
  const [least, most] = [Math.min(-20, ...ends), Math.max(20, ...ends)];
  const step = STEPS.find((one) => (most - least) / one <= MOST_LINES) ?? 2000;
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  return {
    lines: Array.from({ length: last - first + 1 }, (_, place) => (first + place) * step),
    y: (elo) => TOP + ((HEIGHT - TOP - BOTTOM) * (last - elo / step)) / (last - first),
  };
}

/**
 * It is drawn at the `width` that it is shown at, so that its letters keep their size on a phone.
 * @type {(versions: Version[], chosen: number, width: number) => SVGElement}
 */
export function ratingPlot(versions, chosen, width) {
  const { lines, y } = scaleOf(versions);
  const apart = (width - LEFT - RIGHT) / versions.length;
  const placed = versions.map((version, place) => ({ ...version, x: LEFT + apart * (place + 0.5) }));
  const rated = placed.flatMap(({ elo, ...rest }) => (elo === null ? [] : [{ elo, ...rest }]));
  const grid = lines.map((elo) => [
    svg("path", { class: elo ? "ruled" : "zero", d: `M${LEFT} ${y(elo)}H${width - RIGHT}` }),
    svg("text", { x: LEFT - 6, y: y(elo) + 4, "text-anchor": "end" }, signed(elo)),
  ]);
  const labels = placed
    .filter((_, place) => (placed.length - 1 - place) % Math.ceil(LABEL_WIDTH / apart) === 0)
    .map((one) => {
      const name = one.kind === "hand-in" ? versionName(one) : versionName(one).slice(0, Math.max(5, apart / 8));
      return svg("text", { x: one.x, y: HEIGHT - 6, "text-anchor": "middle" }, name);
    });
  const marks = rated.map((one) => {
    const top = one.high === null ? `m-4 ${TOP + 5}l4-5 4 5m-4-5` : `m-4 ${y(one.high)}h8m-4 0`;
    const foot = one.low === null ? `V${HEIGHT - BOTTOM}m-4-5 4 5 4-5` : `V${y(one.low)}m-4 0h8`;
    return svg(
      "g",
      { class: one.entry === chosen ? "version chosen" : "version" },
      svg("title", null, `${versionName(one)}: ${eloOf(one)} ${interval(one)}`),
      svg("path", { d: `M${one.x} 0${top}${foot}` }),
      svg("circle", { cx: one.x, cy: y(one.elo), r: one.entry === chosen ? 5 : 3.5 }),
    );
  });
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": say("ladder.plot") },
    grid,
    labels,
    svg("polyline", { points: rated.map((one) => `${one.x},${y(one.elo)}`).join(" ") }),
    marks,
  );
}
