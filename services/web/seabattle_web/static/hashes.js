// A hand-in's version, which is the hash of its files.

import { html } from "./dom.js";

// As many as the command line prints.
const DIGITS = 12;

/** @type {(hash: string | null | undefined) => HTMLElement | null} */
export const hashMark = (hash) => (hash ? html("code", { class: "hash", title: hash }, hash.slice(0, DIGITS)) : null);

/**
 * For one of a game's `versions`, which may instead be a bot's own word, or in a file anything at all.
 * @type {(version: unknown) => HTMLElement | null}
 */
export const handInMark = (version) =>
  hashMark(typeof version === "string" ? /^sha256:([0-9a-f]{64})$/.exec(version)?.[1] : null);
