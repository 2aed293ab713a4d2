// Edits that the arena does not have yet, kept in the browser so that they outlast the page.
// Each opening of a draft has an entry of its own, so that two tabs never write over each other's.

/** @import { Edit } from "./types.js" */

export class Unsaved {
  #prefix;
  #key;
  /** False once the browser has refused to keep them. */
  isKept = true;

  /** @param {string} owner Who edits which draft. */
  constructor(owner) {
    this.#prefix = `unsaved ${owner} `;
    this.#key = `${this.#prefix}${Math.random()}`;
  }

  /**
   * Takes over what earlier pages left. Of two edits to one file, the second waits for the next opening.
   * @returns {Map<string, Edit>}
   */
  recover() {
    const edits = new Map();
    try {
      for (const key of Object.keys(localStorage).filter((one) => one.startsWith(this.#prefix))) {
        /** @type {[string, Edit][]} */
        const left = JSON.parse(localStorage.getItem(key) ?? "[]");
        if (left.some(([path]) => edits.has(path))) continue;
        for (const [path, edit] of left) edits.set(path, edit);
        localStorage.removeItem(key);
      }
    } catch {
      // A browser that forbids storage has kept nothing.
    }
    this.keep(edits);
    return edits;
  }

  /** @param {Map<string, Edit>} edits */
  keep(edits) {
    try {
      if (edits.size === 0) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, JSON.stringify([...edits]));
      this.isKept = true;
    } catch {
      this.isKept = edits.size === 0;
    }
  }
}
