// Fetches a part of the page when it is first wanted.

import { html } from "./dom.js";
import { path, request } from "./requests.js";
import { say } from "./words.js";

export class NotLoaded extends Error {}

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map();

/** @type {(name: string) => Promise<unknown>} */
function loadStyle(name) {
  const loading =
    sheets.get(name) ??
    new Promise((onload, onerror) => {
      document.head.append(html("link", { rel: "stylesheet", href: `static/${name}.css`, onload, onerror }));
    });
  sheets.set(name, loading);
  return loading;
}

/**
 * Gives a module, by its path under static/, once its styles are there too.
 * @type {(file: string, styles?: string[]) => Promise<any>}
 */
export async function load(file, styles = []) {
  try {
    return (await Promise.all([import(`./${file}`), ...styles.map(loadStyle)]))[0];
  } catch (cause) {
    console.warn(cause);
    throw new NotLoaded(file, { cause });
  }
}

/** A browser remembers that a module failed, so to try again is to reload, as soon as the arena answers. */
export function notLoadedView() {
  const onclick = async () => {
    const left = new AbortController();
    addEventListener("hashchange", () => left.abort(), { once: true });
    await request("GET", path("version"), { signal: left.signal }).catch(() => {});
    if (!left.signal.aborted) location.reload();
  };
  return html(
    "div",
    null,
    html("p", { role: "alert" }, say("notLoaded")),
    html("button", { onclick }, say("tryAgain")),
  );
}
