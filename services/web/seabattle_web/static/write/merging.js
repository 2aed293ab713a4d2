// Texts compared line by line.

import { diff3Merge, diffIndices } from "../vendor/editor/diff3.js";

/** @typedef {{line: number, mine: string[], theirs: string[]}} Overlap `line` is in her text, from 1. */
/** @typedef {(overlap: Overlap) => string[]} Choice */

/**
 * The editor ends every line with \n, which is no change of hers.
 * @type {(text: string) => string[]}
 */
const linesOf = (text) => text.split(/\r\n?|\n/);

/**
 * Joins two people's changes to one text. Where both changed the same lines, `pick` says which stay.
 * @type {(before: string, mine: string, theirs: string, pick?: Choice) => {text: string, overlaps: Overlap[]}}
 */
export function merged(before, mine, theirs, pick = (/** @type {Overlap} */ overlap) => overlap.mine) {
  /** @type {Overlap[]} */
  const overlaps = [];
  const lines = diff3Merge(linesOf(mine), linesOf(before), linesOf(theirs)).flatMap(({ ok, conflict }) => {
    if (!conflict) return ok;
    const overlap = { line: conflict.aIndex + 1, mine: conflict.a, theirs: conflict.b };
    overlaps.push(overlap);
    return pick(overlap);
  });
  return { text: lines.join("\n"), overlaps };
}

/**
 * What turns the editor's text into another. Lines that stay are not touched, so her cursor stays too.
 * @type {(shown: string, wanted: string) => {from: number, to: number, insert: string}[]}
 */
export function changesBetween(shown, wanted) {
  if (shown === wanted) return [];
  const [old, fresh] = [shown, linesOf(wanted).join("\n")].map((text) => text.split(/(?<=\n)/));
  const starts = [0];
  for (const line of old) starts.push(starts[starts.length - 1] + line.length);
  return diffIndices(old, fresh).map(({ buffer1: [first, count], buffer2Content }) => ({
    from: starts[first],
    to: starts[first + count],
    insert: buffer2Content.join(""),
  }));
}
