// The screens, by address. Each is loaded when it is first opened, with the styles that index.html lacks.

import { load } from "./loading.js";

/** @typedef {() => Promise<Function>} Loader */

/** @type {(file: string, name: string, ...styles: string[]) => Loader} */
const screen =
  (file, name, ...styles) =>
  async () =>
    (await load(`pages/${file}.js`, styles))[name];

const list = screen("list", "listPage");

/**
 * What an address shows by itself, and what it shows with an id after it.
 * @type {Record<string, [Loader | null, (Loader | null)?]>}
 */
const SCREENS = {
  "": [screen("home", "homePage")],
  play: [screen("lobby", "lobbyPage", "play"), screen("challenge", "challengePage", "play")],
  "my-bot": either(screen("my-bot", "myBotPage", "forms", "contest", "my-bot")),
  debug: either(screen("debug", "debugPage", "forms", "debugger")),
  write: either(screen("write", "writePage", "forms", "contest", "my-bot", "debugger", "write")),
  organiser: either(screen("organiser", "organiserPage", "forms", "contest", "organiser")),
  "sign-up": [null, screen("sign-up", "signUpPage", "forms", "sign-up")],
  contests: either(screen("contests", "contestsPage", "forms", "contest")),
  ladders: either(screen("ladders", "laddersPage", "forms", "ladder")),
  games: [list, screen("game", "gamePage")],
  tournaments: [list, screen("tournament", "tournamentPage")],
  bots: [list, screen("bot", "botPage")],
  ratings: [screen("ratings", "ratingsPage")],
  projector: either(screen("projector", "projectorPage", "projector")),
  guide: [screen("guide", "guidePage", "forms")],
  file: [screen("file", "filePage")],
};

/** @type {(loader: Loader) => [Loader, Loader]} */
function either(loader) {
  return [loader, loader];
}

/** @type {(kind: string, id?: string) => Loader | null | undefined} */
export const screenAt = (kind, id) => (Object.hasOwn(SCREENS, kind) ? SCREENS[kind][id ? 1 : 0] : null);
