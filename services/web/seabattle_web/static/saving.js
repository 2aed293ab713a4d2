// Hands a file to the browser.

import { html } from "./dom.js";

const SAVING_MS = 60_000;

/** @type {(content: Blob, filename: string) => void} */
export function save(content, filename) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
