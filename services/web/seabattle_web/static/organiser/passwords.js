// Passwords that have just been made. The arena keeps only their hashes, so these are the only copies.
// They outlast a change of screen or language, and are never put in the browser's storage.

/** @import { Session } from "../kit/session.js" */
/** @import { Login } from "./types.js" */

import { useLayoutEffect, useState } from "../kit/preact.js";

/** @type {Login[]} */
let kept = [];
let maker = "";
/** @type {Set<(logins: Login[]) => void>} */
const watchers = new Set();

/** @param {Event} leaving */
const objectTo = (leaving) => leaving.preventDefault();

/** @param {boolean} unsaved */
export const warnOnLeaving = (unsaved) => (unsaved ? addEventListener : removeEventListener)("beforeunload", objectTo);

/** @param {Login[]} logins */
function replaceWith(logins) {
  kept = logins;
  for (const watcher of watchers) watcher(kept);
}

/** @param {Login[]} logins */
export function keepPasswords(logins) {
  if (logins.length > 0) warnOnLeaving(true);
  replaceWith([...new Map([...kept, ...logins].map((one) => [one.name, one])).values()]);
}

/**
 * Forgets one account's, or all.
 * @param {string} [name]
 */
export function forgetPasswords(name) {
  replaceWith(name ? kept.filter((one) => one.name !== name) : []);
  if (kept.length === 0) warnOnLeaving(false);
}

/**
 * They outlast a session that lapses, but not for whoever else signs in next.
 * @param {Session} session
 */
export function keepPasswordsFor({ name, staff_of: contest }) {
  if (maker !== `${contest} ${name}`) forgetPasswords();
  maker = `${contest} ${name}`;
}

export function usePasswords() {
  const [logins, watcher] = useState(kept);
  useLayoutEffect(() => {
    watchers.add(watcher);
    return () => watchers.delete(watcher);
  }, []);
  return logins;
}
