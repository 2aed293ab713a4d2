// One side's files as text, with the matching passages marked and the current one in view.

/** @import { View } from "../../kit/preact.js" */
/** @import { Code, Passage } from "./types.js" */

import { htm, useLayoutEffect, useMemo, useRef } from "../../kit/preact.js";

/** @typedef {{first: number, numbers: string, text: string, within: number[]}} Stretch */

const LEAD_PX = 48;

/**
 * Cuts a file wherever a passage begins or ends. So a long file makes no more elements than a short one.
 * @type {(text: string, file: number, passages: Passage[]) => Stretch[]}
 */
function stretchesOf(text, file, passages) {
  const lines = text.replace(/\n$/, "").split("\n");
  const edges = passages.flatMap((one) => (one.file === file ? [one.first, one.last + 1] : []));
  const cuts = [...new Set([1, ...edges])].filter((line) => line <= lines.length).sort((a, b) => a - b);
  return cuts.map((first, place) => {
    const some = lines.slice(first - 1, (cuts[place + 1] ?? Infinity) - 1);
    const within = passages.flatMap((one, at) => (one.file === file && one.first <= first && first <= one.last ? at : []));
    return { first, numbers: some.map((_, line) => first + line).join("\n"), text: `${some.join("\n")}\n`, within };
  });
}

/** @type {(stretch: Stretch, current: number) => View} */
const drawn = ({ first, numbers, text, within }, current) =>
  htm`<div key=${first} class=${within.includes(current) ? "stretch current" : "stretch"}>
    <pre class="numbers" aria-hidden="true">${numbers}</pre>
    <pre>${within.length > 0 ? htm`<mark>${text}</mark>` : text}</pre>
  </div>`;

/** @type {(props: {code: Code, current: number, label: string}) => View} */
export function Listing({ code, current, label }) {
  const pane = useRef(/** @type {HTMLElement | null} */ (null));
  const files = useMemo(() => code.files.map(({ text }, file) => stretchesOf(text, file, code.passages)), [code]);
  useLayoutEffect(() => {
    // Not scrollIntoView, which would move the whole page too.
    const start = /** @type {HTMLElement | null | undefined} */ (pane.current?.querySelector(".current"));
    if (start) pane.current?.scrollTo({ top: start.offsetTop - LEAD_PX, left: 0 });
  }, [code, current]);
  const listed = files.map(
    (stretches, file) => htm`<div class="file">
      <p class="path"><span>${code.files[file].path}</span></p>
      ${stretches.map((one) => drawn(one, current))}
    </div>`,
  );
  return htm`<div class="source" ref=${pane} tabindex="0" role="group" aria-label=${label}><div>${listed}</div></div>`;
}
