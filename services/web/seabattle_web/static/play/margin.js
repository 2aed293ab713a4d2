// The rows' numbers, which stay in sight while a broad board scrolls sideways.

/** @import { Rules } from "./types.js" */

import { svg } from "../dom.js";
import { CELL, inCell, range } from "../game/pen.js";

/** @type {(rules: Rules, sheet: SVGSVGElement, scroller: HTMLElement) => void} */
export function pinRowNumbers({ height }, sheet, scroller) {
  const strip = svg("rect", {
    class: "blank",
    x: -2 * CELL,
    y: -CELL,
    width: 2 * CELL - 2,
    height: (height + 1.2) * CELL,
  });
  const numbers = range(height).map((y) => inCell([-1, y], "label", y + 1));
  const margin = svg("g", { class: "margin", "aria-hidden": "true", visibility: "hidden" }, strip, numbers);
  sheet.append(margin);
  scroller.addEventListener("scroll", () => {
    margin.setAttribute("visibility", scroller.scrollLeft > 0 ? "visible" : "hidden");
    margin.setAttribute("transform", `translate(${scroller.scrollLeft / (sheet.getScreenCTM()?.a ?? 1)})`);
  });
}
