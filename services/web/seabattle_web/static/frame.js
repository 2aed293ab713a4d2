// The header and the footer, which every screen has.

import { get, path } from "./api.js";
import { choice, html, link } from "./dom.js";
import { prefer, preferences } from "./preferences.js";
import { say } from "./words.js";

const PLACES = [
  "play",
  "write",
  "my-bot",
  "contests",
  "ladders",
  "tournaments",
  "games",
  "bots",
  "ratings",
  "projector",
  "organiser",
];
const LANGUAGES = [
  ["en", "English"],
  ["ru", "Русский"],
];
const COLUMNS = [
  ["latin", "A B C"],
  ["cyrillic", "А Б В"],
];

/** @type {HTMLElement} */
const release = html("span", { id: "release" });
get(path("version"), null, new AbortController().signal).then(
  ({ version }) => release.append(`seabattle ${version}`),
  () => {}, // A proxy may not pass it on.
);

/** On a phone the places are folded away, or they would push each screen a third of the way down. */
export const foldMenu = (folded = true) =>
  document.getElementById("menu")?.setAttribute("aria-expanded", String(!folded));

/** @type {(redraw: () => void) => void} */
export function drawFrame(redraw) {
  /** @type {(name: string, options: string[][]) => HTMLElement} */
  const setting = (name, options) => {
    const select = choice(say(name), options, preferences[name], (/** @type {string} */ value) => {
      prefer(name, value);
      if (name === "language") prefer("columns", value === "ru" ? "cyrillic" : "latin");
      drawFrame(redraw);
      document.getElementById(name)?.focus();
      if (name !== "theme") redraw();
    });
    return Object.assign(select, { id: name });
  };
  document.documentElement.lang = preferences.language;
  document.documentElement.dataset.theme = preferences.theme;
  const onclick = () => foldMenu(menu.getAttribute("aria-expanded") === "true");
  /** @type {HTMLElement} */
  const menu = html("button", { id: "menu", "aria-expanded": "false", onclick }, say("menu"));
  const places = PLACES.map((place) => link([place], say(place)));
  const themes = ["auto", "light", "dark"].map((theme) => [theme, say(theme)]);
  document
    .querySelector("body > header")
    ?.replaceChildren(
      html("a", { href: "#/", class: "name" }, say("name")),
      menu,
      html("nav", { "aria-label": say("menu") }, places),
      setting("language", LANGUAGES),
    );
  document
    .querySelector("body > footer")
    ?.replaceChildren(
      link(["file"], say("openFile")),
      html("a", { href: "docs" }, "API"),
      release,
      html("label", null, say("columns"), " ", setting("columns", COLUMNS)),
      html("label", null, say("theme"), " ", setting("theme", themes)),
    );
}
