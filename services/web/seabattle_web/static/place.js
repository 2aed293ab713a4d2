// Where a viewer is within some part of the page, so that it can be drawn again without losing that.

/** @typedef {{scrolls: number[][], open: boolean[], link: string | null, control: number}} Place */

const CONTROLS = "summary, .scrolls";

/** @type {(node: Element) => Place} */
export function placeIn(node) {
  const focused = node.contains(document.activeElement) ? document.activeElement : null;
  return {
    scrolls: [...node.querySelectorAll(".scrolls")].map((one) => [one.scrollLeft, one.scrollTop]),
    open: [...node.querySelectorAll("details")].map((one) => one.open),
    link: focused instanceof HTMLAnchorElement ? focused.href : null,
    control: [...node.querySelectorAll(CONTROLS)].findIndex((one) => one === focused),
  };
}

/** @type {(node: Element, place: Place) => void} */
export function unfoldAs(node, { open }) {
  node.querySelectorAll("details").forEach((one, at) => (one.open = open[at] ?? one.open));
}

/** @type {(node: Element, place: Place) => void} */
export function returnTo(node, { scrolls, link, control }) {
  node
    .querySelectorAll(".scrolls")
    .forEach((one, at) => scrolls[at]?.some(Boolean) && one.scrollTo(scrolls[at][0], scrolls[at][1]));
  const focused = link
    ? [...node.querySelectorAll("a")].find((one) => one.href === link)
    : control >= 0 && node.querySelectorAll(CONTROLS)[control];
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}
