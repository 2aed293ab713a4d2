// A tournament's bracket and standings, in as many slides as the screen needs.

/** @import { Report } from "../tournament/types.js" */

import { html, refill } from "../dom.js";
import { standingsTable } from "../standings.js";
import { bracket } from "../tournament/bracket.js";
import { say } from "../words.js";

// What fits on 720 lines with the longest names.
const TIES = 4;

/**
 * The last two rounds so far, a few ties at a time.
 * @type {(report: Report) => HTMLElement[]}
 */
function bracketSlides(report) {
  const rounds = (report.bracket ?? []).slice(-2);
  const first = (report.bracket?.length ?? 0) - rounds.length + 1;
  return Array.from({ length: Math.ceil((rounds[0]?.length ?? 0) / TIES) }, (_, slide) => {
    const part = rounds.map((ties, place) => ties.slice((slide * TIES) >> place, ((slide + 1) * TIES) >> place));
    return bracket(report, part, first);
  });
}

/**
 * Names wrap, so the rows are measured.
 * @type {(stage: HTMLElement) => HTMLElement[][]}
 */
function pagesOfRows(stage) {
  const room = stage.clientHeight - (stage.querySelector("thead")?.offsetHeight ?? 0) - 2;
  /** @type {HTMLElement[][]} */
  const pages = [];
  let left = 0;
  for (const row of stage.querySelector("tbody")?.rows ?? []) {
    const { height } = row.getBoundingClientRect();
    if (height > left) {
      pages.push([]);
      left = room;
    }
    pages.at(-1)?.push(row);
    left -= height;
  }
  return pages;
}

/** @type {() => {elements: HTMLElement[], show: (report: Report) => void, advance: () => void}} */
export function slidesView() {
  const [stage, counter] = [html("div", { class: "slide" }), html("p", { class: "note counter" })];
  /** @type {Map<string, number>} Each tournament goes on from where it was, so that all its bots get their turn. */
  const reached = new Map();
  /** @type {Report | null} */
  let shown = null;
  /** @param {Report} report */
  const show = (report) => {
    shown = report;
    stage.replaceChildren(standingsTable(report));
    const [brackets, pages] = [bracketSlides(report), pagesOfRows(stage)];
    const slides = brackets.length + pages.length;
    const slide = (reached.get(report.id) ?? 0) % slides;
    if (slide < brackets.length) stage.replaceChildren(brackets[slide]);
    else pages.forEach((rows, page) => page === slide - brackets.length || rows.forEach((row) => row.remove()));
    // It is drawn again and again, which would take the keyboard off any link.
    for (const one of stage.querySelectorAll("a")) one.removeAttribute("href");
    refill(counter, slides > 1 && say("slide", slide + 1, slides));
  };
  const advance = () => {
    if (!shown) return;
    reached.set(shown.id, (reached.get(shown.id) ?? 0) + 1);
    show(shown);
  };
  return { elements: [stage, counter], show, advance };
}
