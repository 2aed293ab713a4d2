// An author's switch for people's games against her hand-in.

/** @import { View } from "../kit/preact.js" */

import { Tick } from "../kit/fields.js";
import { Alert, useAct } from "../kit/forms.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useState } from "../kit/preact.js";
import { withQuery } from "../requests.js";
import { say } from "../words.js";
import { opennessOf, setOpenness } from "./requests.js";

// A team-mate or the staff may change it too.
const REST_MS = 30_000;

/** @type {(props: {bot: string}) => View} */
export function Challenges({ bot }) {
  const [found, reload] = useLoad(
    (signal) => opennessOf(bot, signal),
    [bot],
    () => REST_MS,
  );
  const [[why, refused], [wanted, want]] = [useState(""), useState(/** @type {boolean | null} */ (null))];
  const [, run] = useAct(refused);
  if (!found) return null;
  /** @param {MouseEvent & {currentTarget: HTMLInputElement}} click */
  const onClick = (click) => {
    if (wanted !== null) return click.preventDefault();
    const allowed = click.currentTarget.checked;
    want(allowed);
    return run(() => setOpenness(bot, allowed).then(reload)).finally(() => want(null));
  };
  const own = htm`<a href=${withQuery("#/play", { rival: `@${bot}` })}>${say("people.try")} →</a>`;
  return htm`<${Section} id="challenges" title=${say("people.title")}>
    <${Tick} checked=${wanted ?? found.allowed} onClick=${onClick}>${say("people.allow")}<//>
    <p class="note">${say(found.contest_allows ? "people.about" : "people.contestForbids")}</p>
    ${found.allowed && found.contest_allows && htm`<p>${own}</p>`}
    <${Alert}>${why}<//>
  <//>`;
}
