// The moves so far, newest first. One of the player's own salvos can be picked, to see its cells on the board.

/** @import { Seat } from "./seat.js" */
/** @import { Cell, GameEvent } from "./types.js" */

import { html } from "../dom.js";
import { say } from "../words.js";
import { isMove, moveInWords } from "./report.js";

/**
 * @param {Seat} seat
 * @param {string[]} names
 * @param {(cells: Cell[]) => void} recall
 */
export function logView(seat, names, recall) {
  const list = html("ol", { class: "moves", reversed: true });
  const element = html("section", { class: "log" }, html("h2", null, say("moves")), list);
  /** @param {GameEvent} event */
  const item = (event) => {
    const { cells, hits, result } = event;
    const words = [html("b", null, `${names[event.seat ?? 0]}: `), moveInWords(event)];
    const [show, hide] = [() => recall(cells ?? []), () => recall([])];
    const pickable = {
      type: "button",
      onclick: show,
      onfocus: show,
      onmouseenter: show,
      onblur: hide,
      onmouseleave: hide,
    };
    const notable = Boolean(hits) || result === "hit" || result === "sunk";
    const own = cells && event.seat === seat.number;
    return html("li", { class: notable && "notable" }, own ? html("button", pickable, words) : words);
  };
  let revealed = false;
  const draw = () => {
    // The end tells where the rival's Dutchman went.
    if (seat.socket.status === "closed" && !revealed) list.replaceChildren();
    revealed = seat.socket.status === "closed";
    for (const event of seat.events.filter(isMove).slice(list.childElementCount)) list.prepend(item(event));
    element.hidden = !list.childElementCount;
  };
  return { element, draw };
}
