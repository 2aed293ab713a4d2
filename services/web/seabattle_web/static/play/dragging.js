// Dragging over a board's cells, by mouse, pen or finger.

/** @import { Cell } from "./types.js" */

import { CELL } from "../game/pen.js";
import { same } from "./cells.js";

/**
 * @typedef {object} Drag It is told nothing until the pointer leaves its first cell, so a tap stays a tap.
 * @property {(cell: Cell) => void} move The cell may be off the board.
 * @property {(cell: Cell | null) => void} [drop] Null if the browser called the drag off.
 */

const TREMBLE_PX = 6;
const EDGE_PX = 24;
const SCROLL_PX = 8;

/** @type {(sheet: SVGSVGElement, pointer: PointerEvent) => Cell} */
function cellUnder(sheet, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(sheet.getScreenCTM()?.inverse());
  return [Math.floor(x / CELL), Math.floor(y / CELL)];
}

// A mouse's drag ends in a click, which must not count as a tap.
function swallowClick() {
  const swallowing = new AbortController();
  addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal: swallowing.signal });
  setTimeout(() => swallowing.abort());
  // A busy browser takes the next tap before it runs that timer.
  addEventListener("pointerdown", () => swallowing.abort(), { capture: true, signal: swallowing.signal });
}

/**
 * Follows a pointer that has gone down until it is lifted. Near an edge of `scroller`, it scrolls that.
 * @type {(down: PointerEvent, sheet: SVGSVGElement, scroller: HTMLElement, drag: Drag) => void}
 */
export function followDrag(down, sheet, scroller, drag) {
  const lifted = new AbortController();
  let [pointer, cell, moved] = [down, cellUnder(sheet, down), false];
  const track = () => {
    const now = cellUnder(sheet, pointer);
    const travelled = Math.hypot(pointer.clientX - down.clientX, pointer.clientY - down.clientY);
    if (same(now, cell) || (!moved && travelled < TREMBLE_PX)) return;
    moved = true;
    drag.move((cell = now));
  };
  const timer = setInterval(() => {
    if (!moved) return;
    const { left, right } = scroller.getBoundingClientRect();
    scroller.scrollLeft +=
      SCROLL_PX * (Number(pointer.clientX > right - EDGE_PX) - Number(pointer.clientX < left + EDGE_PX));
    track();
  }, 30);
  /** @param {PointerEvent} event */
  const take = (event) => {
    if (event.pointerId !== down.pointerId) return;
    pointer = event;
    if (event.type === "pointermove") return track();
    lifted.abort();
    clearInterval(timer);
    if (!moved) return;
    swallowClick();
    drag.drop?.(event.type === "pointerup" ? cell : null);
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"]))
    addEventListener(type, take, { signal: lifted.signal });
}
