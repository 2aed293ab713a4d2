// What an arena that has had no game yet says on its home screen.

import { html, link, section } from "./dom.js";
import { say } from "./words.js";

/** @type {() => HTMLElement} */
export function welcomeView() {
  const ways = ["play", "write", "my-bot", "organiser"].map((place) =>
    html("li", null, link([place], say(place)), `: ${say(`welcome.${place}`)}`),
  );
  const command = html("li", null, say("welcome.shell"), " ", html("code", null, "seabattle match random hunter"));
  return section(say("welcome"), html("p", null, say("welcome.empty")), html("ul", { class: "ways" }, ways, command));
}
