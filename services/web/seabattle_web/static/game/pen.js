// Strokes of a ballpoint pen, as SVG paths. A cell is CELL units wide.

import { svg } from "../dom.js";
import { letter } from "../words.js";
import { keyOf } from "./state.js";

export const CELL = 20;

// The hand shakes the same way at the same point, so a redrawn board does not tremble.
function point(x, y) {
  const shake = (turn) => Math.sin(x * 127.1 + y * 311.7 + turn) * 0.75;
  return `${(x * CELL + shake(0)).toFixed(1)} ${(y * CELL + shake(2)).toFixed(1)}`;
}

const stroke = (x0, y0, x1, y1) => `M${point(x0, y0)}L${point(x1, y1)}`;

export const line = (points) => `M${points.map(([x, y]) => point(x, y)).join("L")}`;

export const dot = ([x, y]) => `M${point(x + 0.5, y + 0.5)}h0.1`;

export const cross = ([x, y]) =>
  stroke(x + 0.2, y + 0.2, x + 0.8, y + 0.8) + stroke(x + 0.8, y + 0.2, x + 0.2, y + 0.8);

export const square = ([x, y]) => `M${x * CELL} ${y * CELL}h${CELL}v${CELL}h${-CELL}z`;

export const hatching = ([x, y]) =>
  [1 / 3, 2 / 3, 1].map((t) => stroke(x + t, y, x, y + t) + stroke(x + 1, y + t, x + t, y + 1)).join("");

export function outline(cells) {
  const inside = new Set(cells.map(keyOf));
  const edge = (beyond, ...ends) => (inside.has(keyOf(beyond)) ? "" : stroke(...ends));
  return cells
    .map(
      ([x, y]) =>
        edge([x, y - 1], x, y, x + 1, y) +
        edge([x, y + 1], x, y + 1, x + 1, y + 1) +
        edge([x - 1, y], x, y, x, y + 1) +
        edge([x + 1, y], x + 1, y, x + 1, y + 1),
    )
    .join("");
}

export const ink = (name, strokes) => svg("path", { class: name, d: [strokes].flat().join("") });

export const inCell = ([x, y], name, text) =>
  svg("text", { class: name, x: (x + 0.5) * CELL, y: (y + 0.5) * CELL }, text);

const EMBLEMS = new Map([
  ["tank", "M5 11h10a2.5 2.5 0 0 1 0 5H5a2.5 2.5 0 0 1 0-5zM6.5 11V7h6v4M12.5 8.5H18"],
  ["plane", "M10 2v15M10 7l-8 5h16zM10 15l-3 3h6z"],
]);

export const hasEmblem = (kind) => EMBLEMS.has(kind);

// A cross would hide the picture, so one that is hit is struck through once.
export const emblem = (kind, [x, y], struck) =>
  svg(
    "g",
    { class: `emblem ${kind}`, transform: `translate(${x * CELL} ${y * CELL})` },
    svg("rect", { class: "blank", x: 1.5, y: 1.5, width: CELL - 3, height: CELL - 3 }),
    svg("path", { d: EMBLEMS.get(kind) }),
    struck && ink("struck", stroke(0.15, 0.85, 0.85, 0.15)),
  );

export const range = (count) => Array.from({ length: count }, (_, n) => n);

export const cellsOf = ([x0, y0, x1, y1]) =>
  range(y1 - y0 + 1).flatMap((y) => range(x1 - x0 + 1).map((x) => [x0 + x, y0 + y]));

// A square of the exercise book, ruled and lettered. What is `under` lies below the ruling.
export function sheet(width, height, under, ...over) {
  const ruling = [
    ...range(width + 1).map((x) => `M${x * CELL} 0v${height * CELL}`),
    ...range(height + 1).map((y) => `M0 ${y * CELL}h${width * CELL}`),
  ];
  return svg(
    "svg",
    { class: "sheet", role: "img", viewBox: `${-CELL} ${-CELL} ${(width + 1.2) * CELL} ${(height + 1.2) * CELL}` },
    svg("rect", { class: "blank", width: width * CELL, height: height * CELL }),
    under,
    ink("ruling", ruling),
    ink("frame", outline(cellsOf([0, 0, width - 1, height - 1]))),
    range(width).map((x) => inCell([x, -0.95], "label", letter(x))),
    range(height).map((y) => inCell([-1, y], "label", y + 1)),
    over,
  );
}
