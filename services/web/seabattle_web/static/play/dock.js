// The units that are still to be placed, one button for each squadron.

/** @import { Draft } from "./draft.js" */
/** @import { Squadron, Unit } from "./types.js" */

import { html, refill, svg } from "../dom.js";
import { CELL, emblem, hasEmblem, ink, outline } from "../game/pen.js";
import { say } from "../words.js";
import { dim } from "./buttons.js";
import { corners, usualForm } from "./cells.js";
import { squadronName } from "./naming.js";

const SCALE = 0.7;
const MAX_HEIGHT_PX = 30;

/** @type {(squadron: Squadron, form: Unit) => SVGElement} */
function picture({ kind }, form) {
  /** @type {Unit} */
  const cells = hasEmblem(kind) ? [[0, 0]] : form;
  const [width, height] = corners(cells)[1].map((last) => (last + 1) * CELL + 4);
  const scale = hasEmblem(kind) ? 1 : SCALE;
  // The box is the same however the form is turned, so that no button jumps from under a finger.
  const box = { width: Math.max(width, height) * scale, height: MAX_HEIGHT_PX };
  const decks = cells.map((cell) => outline([cell]));
  const drawing = hasEmblem(kind) ? emblem(kind, [0, 0], false) : ink("ship", decks);
  return svg("svg", { class: "form", viewBox: `-2 -2 ${width} ${height}`, ...box }, drawing);
}

/**
 * @param {Draft} draft
 * @param {(squadron: number, byKey: boolean) => void} pick
 * @param {(squadron: number, down: PointerEvent) => void} pull
 */
export function dockView(draft, pick, pull) {
  /** @type {HTMLElement[]} */
  const slips = draft.rules.fleet.map((_, place) =>
    html("button", {
      type: "button",
      onclick: (/** @type {MouseEvent} */ click) => draft.left(place) && pick(place, click.detail === 0),
      onpointerdown: (/** @type {PointerEvent} */ down) => draft.left(place) && !down.button && pull(place, down),
    }),
  );
  const draw = () =>
    draft.rules.fleet.forEach((squadron, place) => {
      const [slip, left] = [slips[place], draft.left(place)];
      const held = draft.held?.squadron === place ? draft.held : null;
      slip.title = squadronName(squadron);
      slip.setAttribute("aria-label", say("place.left", slip.title, left));
      slip.setAttribute("aria-pressed", String(Boolean(held)));
      dim(slip, !left);
      refill(slip, picture(squadron, held?.cells ?? usualForm(squadron)), `×${left}`);
    });
  return { element: html("div", { class: "dock", role: "group", "aria-label": say("place.dock") }, slips), draw };
}
