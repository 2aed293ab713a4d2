// The last checkpoint that this browser saw, where the browser allows it to be kept.

import { checkpointOf } from "./proofs.js";

/** @import { Checkpoint } from "./proofs.js" */

// Several arenas may share a host.
const ITEM = `seabattle checkpoint ${location.pathname}`;

/** @type {() => Checkpoint | null} */
export function remembered() {
  try {
    return checkpointOf(localStorage.getItem(ITEM));
  } catch {
    return null;
  }
}

/** @type {(checkpoint: Checkpoint) => void} */
export function remember(checkpoint) {
  try {
    localStorage.setItem(ITEM, checkpoint.note);
  } catch {
    // Each look is then a first one.
  }
}
