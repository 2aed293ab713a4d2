// One player's waters, and the fleet that is left in them.

import { html, svg } from "../dom.js";
import { say, term } from "../words.js";
import {
  CELL,
  cellsOf,
  cross,
  dot,
  emblem,
  hasEmblem,
  hatching,
  inCell,
  ink,
  line,
  outline,
  range,
  sheet,
  square,
} from "./pen.js";
import { keyOf, kindOf } from "./state.js";

function terrain(rules) {
  const zones = Object.entries(rules.zones);
  if (zones.length < 2) return [];
  return zones.map(([name, [x0, y0, x1, y1]]) => {
    const cells = cellsOf([x0, y0, x1, y1]);
    if (name !== "land") return name !== "sea" && ink("shore", outline(cells));
    const wave = (x) => line(range(4 * (y1 - y0 + 1) + 1).map((n) => [x + 0.13 * Math.sin(n * 1.3), y0 + n / 4]));
    const across = (y) =>
      line([
        [x0, y],
        [x1 + 1, y],
      ]);
    const shores = [x0 > 0 && wave(x0), x1 + 1 < rules.width && wave(x1 + 1)];
    shores.push(y0 > 0 && across(y0), y1 + 1 < rules.height && across(y1 + 1));
    return [ink("land", cells.map(square)), ink("shore", shores.filter(Boolean))];
  });
}

// The deck nearest to a unit's middle.
function heart(cells) {
  const distance = ([x, y]) => cells.reduce((sum, [a, b]) => sum + Math.hypot(x - a, y - b), 0);
  return cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}

function voyage({ voyage: berths, units }) {
  if (!berths.length) return [];
  const course = [...berths, units[0]].map((cells) => heart(cells).map((n) => n + 0.5));
  const numbers = berths.map((cells, n) => inCell(heart(cells), "berth-number", n + 1));
  return [berths.map((cells) => ink("berth", outline(cells))), ink("voyage", line(course)), numbers];
}

function marks(rules, board, revealed) {
  const shots = [...board.shots.values()];
  const units = revealed ? board.units : [];
  const decks = new Set(units.flat().map(keyOf));
  const counted = shots.filter((shot) => "count" in shot && !revealed);
  const answered = shots.filter((shot) => !("count" in shot) || revealed);
  const struck = (shot) => shot.hit ?? decks.has(keyOf(shot.cell));
  const wrecks =
    revealed && !rules.movable
      ? units.filter((unit) => unit.every((cell) => board.shots.has(keyOf(cell))))
      : board.wrecks.map((wreck) => wreck.cells);
  const known = units.length ? units : wrecks;
  const emblems = known
    .map((cells) => [kindOf(rules, cells[0], cells.length)?.kind, heart(cells)])
    .filter(([kind]) => hasEmblem(kind));
  const lost = rules.movable ? units.flat().filter((_, deck) => board.lostDecks.has(deck)) : [];
  return [
    revealed && voyage(board),
    units.map((unit) => [ink("hull", unit.map(square)), ink("ship", outline(unit))]),
    wrecks.map((cells) => [ink("hatching", cells.map(hatching)), ink("wreck", outline(cells))]),
    lost.map((cell) => ink("hatching lost-deck", hatching(cell))),
    ink(
      "misses",
      answered.filter((shot) => !struck(shot)).map((shot) => dot(shot.cell)),
    ),
    answered.filter(struck).map((shot) => ink("hit", cross(shot.cell))),
    emblems.map(([kind, cell]) => emblem(kind, cell, board.shots.has(keyOf(cell)))),
    counted.map(({ cell, count }) => inCell(cell, count ? "count some" : "count", count)),
    board.latest.map(([x, y]) => svg("circle", { class: "latest", cx: (x + 0.5) * CELL, cy: (y + 0.5) * CELL, r: 11 })),
  ];
}

// Gives the drawing, and a function that brings it up to a state of the board.
export function boardView(rules, player) {
  const layer = svg("g");
  const element = sheet(rules.width, rules.height, terrain(rules), layer);
  const draw = (board, revealed) => {
    element.setAttribute("aria-label", say("waters", player, board.shots.size, board.damage));
    layer.replaceChildren(svg("g", null, marks(rules, board, revealed)));
  };
  return { element, draw };
}

function token(squadron, lost) {
  const cells = range(squadron.size).map((x) => [x, 0]);
  const picture = hasEmblem(squadron.kind) && emblem(squadron.kind, [0, 0], lost > 0);
  const shown = picture ? cells.slice(0, 1) : cells;
  return svg(
    "svg",
    { class: "token", viewBox: `-2 -2 ${shown.length * CELL + 4} ${CELL + 4}` },
    svg("title", null, `${term("kind", squadron.kind)}, ${squadron.size}`),
    picture || [
      ink(
        "ship",
        cells.map((cell) => outline([cell])),
      ),
      cells.slice(0, lost).map((cell) => ink("hit", cross(cell))),
    ],
  );
}

// A salvo never tells of a sinking, and a Dutchman is one ship, so both are counted in decks.
export function fleetLeft(rules, board) {
  const units = rules.fleet.flatMap((squadron) => range(squadron.count).map((n) => [squadron, n]));
  const decks = units.reduce((sum, [squadron]) => sum + squadron.size, 0);
  // By value, since a game's rules are fetched again when it ends.
  const sunk = ({ size, zone }) => board.wrecks.filter(({ of }) => of?.size === size && of.zone === zone).length;
  const lost = (squadron, n) => (rules.movable ? board.damage : squadron.size * (n < sunk(squadron)));
  const count =
    rules.shots > 1 || rules.movable
      ? say("decksLeft", decks - board.damage, decks)
      : say("shipsLeft", units.length - board.wrecks.length, units.length);
  const tokens = rules.shots > 1 ? [] : units.map(([squadron, n]) => token(squadron, lost(squadron, n)));
  return [html("span", { class: "left" }, count), html("span", { "aria-hidden": "true" }, tokens)];
}
