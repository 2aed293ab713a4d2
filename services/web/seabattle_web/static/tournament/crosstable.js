// Each bot's points against each other one. A cell leads to those two's games.

/** @import { Report } from "./types.js" */

import { html, table } from "../dom.js";
import { entrantName, gamesAddress, struckNote } from "../lists.js";
import { listedAs, number, say } from "../words.js";

/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * A class has over a thousand cells, so Tab stops at the names, and the arrows lead from there.
 * @param {KeyboardEvent & {currentTarget: HTMLTableElement, target: HTMLElement}} event
 */
function onkeydown(event) {
  const [step, from, { rows }] = [STEPS[event.key], event.target.closest("td"), event.currentTarget];
  if (!step || !from || event.altKey) return;
  event.preventDefault();
  let [x, y] = [from.cellIndex, from.closest("tr")?.rowIndex ?? 0];
  for (let cell; (cell = rows[(y += step[1])]?.cells[(x += step[0])]);) {
    const found = cell.querySelector("a");
    if (found) return found.focus();
  }
}

/** @type {(report: Report) => (Element | false)[]} */
export function crosstable(report) {
  /** @type {Map<string, number>} */
  const points = new Map();
  for (const met of report.crosstable ?? []) {
    points.set(`${met.bot} ${met.rival}`, met.points).set(`${met.rival} ${met.bot}`, met.rival_points);
  }
  /** @type {(bot: string, rival: string) => HTMLElement | string} */
  const cell = (bot, rival) => {
    if (!points.has(`${bot} ${rival}`)) return bot === rival ? "✕" : "";
    const [href, title] = [gamesAddress({ tournament: report.id, bot, rival }), `${bot} ${say("against")} ${rival}`];
    return html("a", { href, title, tabindex: -1 }, number(points.get(`${bot} ${rival}`)));
  };
  const bots = report.standings.map((row) => row.bot);
  const rows = bots.map((bot, place) => [place + 1, entrantName(report, bot), ...bots.map((rival) => cell(bot, rival))]);
  const headings = [`>${say("rank")}`, say("bot"), ...bots.map((_, place) => `>${place + 1}`)];
  /** @type {HTMLElement} */
  const box = table(headings, rows, { class: "crosstable", onkeydown });
  const columns = box.querySelectorAll("th:nth-child(n + 3)");
  columns.forEach((heading, place) => heading.setAttribute("title", listedAs(report, bots[place])));
  return [
    box,
    struckNote(report.struck.map((bot) => listedAs(report, bot))),
    html("p", { class: "note" }, say("crosstable.how")),
  ];
}
