// What a player has jotted down and not sent: a draft fleet, pencil marks, the cells of a salvo.

const KEY = "seabattle-play";
const MAX_PAGES = 13; // A dozen games, and the choices in the lobby.

/** @typedef {Record<string, unknown>} Notes */

/** @type {() => [string, Notes][]} */
function pages() {
  try {
    return [...new Map(JSON.parse(localStorage.getItem(KEY) ?? "[]"))];
  } catch {
    return [];
  }
}

/** @type {(name: string, notes: Notes | null) => void} */
function replacePage(name, notes) {
  const others = pages().filter(([other]) => other !== name);
  try {
    localStorage.setItem(KEY, JSON.stringify((notes ? [...others, [name, notes]] : others).slice(-MAX_PAGES)));
  } catch {
    // The notes then last until the page is closed.
  }
}

/** @type {(name: string) => Notes} */
export const notesOn = (name) => new Map(pages()).get(name) ?? {};

/** @type {(name: string, notes: Notes) => void} */
export const jot = (name, notes) => replacePage(name, { ...notesOn(name), ...notes });

/** @type {(name: string) => void} */
export const tearOut = (name) => replacePage(name, null);
