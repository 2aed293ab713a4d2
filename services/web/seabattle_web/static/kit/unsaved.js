// Edits that the arena does not have yet, kept in the browser so that they outlast the page.
// Each opening of a draft has an entry of its own, so that two tabs never write over each other's.

/** @import { Edit } from "../write/types.js" */

/** Arenas under two paths of one host share the browser's storage. */
export const ARENA_PATH = new URL(".", location.href).pathname;

/** The drafts that this tab shows. @type {Set<{saved: () => Promise<unknown>}>} */
export const openDrafts = new Set();
let signOuts = 0;

/** @type {(person: string) => string} */
const prefixOf = (person) => `unsaved ${ARENA_PATH} ${JSON.stringify(person)} `;

/** @type {(prefix: string) => string[]} */
function keysWith(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return []; // A browser that forbids storage has kept nothing.
  }
}

/**
 * The accounts in whose drafts she has unsaved edits, once for each entry.
 * @type {(person: string) => string[]}
 */
export const botsEditedBy = (person) =>
  keysWith(prefixOf(person)).map((key) => key.slice(prefixOf(person).length).split(" ")[0]);

/** @param {string} person She has signed out, so the drafts that she had open keep nothing more either. */
export function forgetUnsaved(person) {
  signOuts += 1;
  for (const key of keysWith(prefixOf(person))) localStorage.removeItem(key);
}

export class Unsaved {
  #prefix;
  #key;
  #signOuts = signOuts;
  /** False once the browser has refused to keep them. */
  isKept = true;

  /**
   * @param {string} bot
   * @param {string} person
   */
  constructor(bot, person) {
    this.#prefix = `${prefixOf(person)}${bot} `;
    this.#key = `${this.#prefix}${Math.random()}`;
  }

  /**
   * Takes over what earlier pages left. Of two edits to one file, the second waits for the next opening.
   * @returns {Map<string, Edit>}
   */
  recover() {
    const edits = new Map();
    try {
      for (const key of keysWith(this.#prefix)) {
        /** @type {[string, Edit][]} */
        const left = JSON.parse(localStorage.getItem(key) ?? "[]");
        if (left.some(([path]) => edits.has(path))) continue;
        for (const [path, edit] of left) edits.set(path, edit);
        localStorage.removeItem(key);
      }
    } catch {
      // A damaged entry has nothing to recover.
    }
    this.keep(edits);
    return edits;
  }

  /** @param {Map<string, Edit>} edits */
  keep(edits) {
    if (this.#signOuts !== signOuts) return;
    try {
      if (edits.size === 0) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, JSON.stringify([...edits]));
      this.isKept = true;
    } catch {
      this.isKept = edits.size === 0;
    }
  }
}
