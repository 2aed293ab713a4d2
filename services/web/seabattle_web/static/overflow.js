// Marks what is wider than its place, since a phone shows no scroll bar until one scrolls.

import { say } from "./words.js";

/** @type {(box: Element) => void} */
function mark(box) {
  if (!(box instanceof HTMLElement)) return;
  const hasLeft = box.scrollLeft > 1;
  const hasRight = box.scrollWidth - box.clientWidth - box.scrollLeft > 1;
  const sign = [hasLeft && "←", say("scrolls"), hasRight && "→"].filter(Boolean).join(" ");
  if (hasLeft || hasRight) box.dataset.sign = sign;
  else delete box.dataset.sign;
}

/** @type {(main: HTMLElement) => void} */
export function markOverflows(main) {
  /** @type {Set<Element>} */
  const watched = new Set();
  const sizes = new ResizeObserver(() => main.querySelectorAll(".scrolls").forEach(mark));
  const watch = () => {
    for (const part of watched) {
      if (part.isConnected) continue;
      watched.delete(part);
      sizes.unobserve(part);
    }
    for (const part of main.querySelectorAll(".scrolls, .scrolls > *")) {
      if (watched.has(part)) continue;
      watched.add(part);
      sizes.observe(part);
      // At once, since the sign takes a line, and Back is about to look for its place.
      if (part.matches(".scrolls")) mark(part);
    }
  };
  new MutationObserver(watch).observe(main, { childList: true, subtree: true });
  const onScroll = (/** @type {Event} */ { target }) =>
    target instanceof Element && target.matches(".scrolls") && mark(target);
  main.addEventListener("scroll", onScroll, { capture: true, passive: true });
}
