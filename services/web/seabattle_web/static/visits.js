// What each entry of the browser's history remembers, so that Back or a reload returns to the same place.

/** @import { Place } from "./place.js" */

import { placeIn, returnTo, unfoldAs } from "./place.js";

/**
 * @typedef {object} Visit
 * @property {{y: number, place: Place}} [left]
 * @property {string} [from] Where a list began.
 * @property {{seq: number, playing: boolean, revealed: boolean | null}} [move] Where a game stood.
 * @property {boolean} [isAnalysed] Whether its analysis was open.
 */

const PATIENCE_MS = 5000;
/** @type {Map<number, Visit>} */
const visits = new Map(beforeReload());
history.scrollRestoration = "manual";

/** @type {() => [number, Visit][]} */
function beforeReload() {
  try {
    return JSON.parse(sessionStorage.getItem("visit") ?? "[]");
  } catch {
    return [];
  }
}

/** @type {() => Visit} */
function thisVisit() {
  if (!visits.has(history.state?.visit)) {
    history.replaceState({ visit: Math.random() }, "");
    visits.set(history.state.visit, {});
  }
  return visits.get(history.state.visit) ?? {};
}

let visit = thisVisit();

export const currentVisit = () => visit;

/**
 * A screen comes in parts, so the place is sought again as each arrives, until the viewer moves by herself.
 * @type {(main: HTMLElement, left: {y: number, place: Place}) => void}
 */
function goBack(main, { y, place }) {
  const done = new AbortController();
  const growth = new MutationObserver(() => {
    unfoldAs(main, place);
    returnTo(main, place);
    scrollTo(0, y);
  });
  growth.observe(main, { childList: true, subtree: true });
  done.signal.addEventListener("abort", () => growth.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) {
    addEventListener(type, () => done.abort(), { signal: done.signal, capture: true });
  }
  setTimeout(() => done.abort(), PATIENCE_MS);
}

/**
 * For when the address has changed, and `main` still has the screen before.
 * @type {(main: HTMLElement, show: () => void) => void}
 */
export function moveOn(main, show) {
  visit.left = { y: scrollY, place: placeIn(main) };
  visit = thisVisit();
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (visit.left) goBack(main, visit.left);
}

/** @type {(main: HTMLElement, show: () => void) => void} */
export function arrive(main, show) {
  show();
  if (visit.left) goBack(main, visit.left);
  addEventListener("pagehide", () => {
    // Without `from`, since a reload is a wish to see the newest rows.
    const kept = { left: { y: scrollY, place: placeIn(main) }, move: visit.move };
    try {
      sessionStorage.setItem("visit", JSON.stringify([[history.state?.visit, kept]]));
    } catch {
      // A reload then begins at the top.
    }
  });
}
