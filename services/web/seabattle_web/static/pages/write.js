// Where an author writes her bot, runs it and hands it in, with nothing installed.

/** @import { Opened } from "../my-bot/frame.js" */

import { htm } from "../kit/preact.js";
import { showToAuthor } from "../my-bot/frame.js";
import { WriteDesk } from "../write/desk.js";

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export function writePage(main, { id, query, signal }) {
  const Desk = (/** @type {Opened} */ opened) => htm`<${WriteDesk} ...${opened} query=${query} />`;
  return showToAuthor(main, { kind: "write", id, Desk }, signal);
}
