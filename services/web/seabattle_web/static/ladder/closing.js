// The organiser's panel for closing a ladder, and what its table says of the closing round.

/** @import { View } from "../kit/preact.js" */
/** @import { Forecast, Report } from "./types.js" */

import { useAsk, useModal } from "../kit/dialogue.js";
import { NumberField } from "../kit/fields.js";
import { Action, Alert, Button, Tools } from "../kit/forms.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { span } from "../kit/moments.js";
import { htm, useState } from "../kit/preact.js";
import { Refusal, json, orRefusal, path } from "../requests.js";
import { number, say } from "../words.js";

const NAMED = 10;

/** @type {(forecast: Forecast) => string[]} */
function forecastLines({ bots, games, games_each: each, seconds, slowest, ...named }) {
  /** @type {(phrase: string, names: string[]) => string[]} */
  const naming = (phrase, names) =>
    names.length ? [say(phrase, names.slice(0, NAMED).join(", ") + (names.length > NAMED ? "…" : "."))] : [];
  const early = naming("closing.withTime", named.with_time);
  if (!bots) return [...early, say("closing.noHandIns")];
  const paces = slowest.map((one) =>
    say("closing.pace", one.bot, number(one.game_ms / 1000, { maximumSignificantDigits: 2 })),
  );
  return [
    ...early,
    say("closing.forecast", number(bots), number(each), number(games), span(seconds)),
    ...naming("closing.slowest", paces),
    ...naming("closing.untimed", named.untimed),
    ...naming("closing.connected", named.connected),
  ];
}

/** @type {(ladder: string, games: string, signal?: AbortSignal) => Promise<Forecast>} */
export const closingForecast = (ladder, games, signal) =>
  json("GET", path("ladders", ladder, "forecast"), { query: { games: games || null }, signal });

/**
 * `whole` is the forecast of the longest round. `closed` is called whether or not anything was changed.
 * @type {(props: {report: Report, whole: Forecast, closed: () => unknown}) => View}
 */
export function ClosingPanel({ report: { name, closing_round: round }, whole, closed }) {
  const [node, shut] = useModal();
  const [[games, setGames], ask] = [useState(""), useAsk()];
  const [forecast = whole] = useLoad(
    async (signal) => (games ? closingForecast(name, games, signal).catch(orRefusal) : whole),
    [games],
  );
  const close = (/** @type {Record<string, unknown>} */ query) =>
    json("POST", path("ladders", name, "close"), { query }).then(shut);
  const label = say("closing.now");
  const closeNow = () =>
    ask({ title: label, loses: say("closing.sureNow", name), label, act: () => close({ now: true }) });
  const field = htm`<div class="fields">
    <${NumberField} label=${say("closing.games")} min="2" step="2" max=${whole.games_each}
      defaultValue=${whole.games_each} onInput=${(/** @type {any} */ event) => setGames(event.target.value)} />
  </div>`;
  const begin = htm`<${Action} class="main" label=${say(round ? "closing.beginAgain" : "closing.begin")}
    act=${() => close({ games: games || whole.games_each })} />`;
  return htm`<dialog class="closing" ref=${node} aria-label=${say("ladder.named", name)} onClose=${closed}>
    <h2>${say("ladder.named", name)}</h2>
    <p>${round ? say("closing.again", number(round.played)) : say("closing.about")}</p>
    ${whole.bots > 0 && field}
    <div role="status">
      ${forecast instanceof Refusal || forecastLines(forecast).map((line) => htm`<p>${line}</p>`)}
    </div>
    <${Alert}>${forecast instanceof Refusal && forecast.message}<//>
    <${Tools}>
      ${whole.bots > 0 && begin}
      <${Button} label=${label} onClick=${closeNow} />
      <${Button} label=${say("closing.back")} autofocus=${!whole.bots} onClick=${shut} />
    <//>
  </dialog>`;
}

/** @type {(report: Report) => string} */
export function basisOf({ status, provisional, closing_round: round }) {
  if (round && status === "closing") {
    const awaited = round.awaited.length > 0 && say("closing.awaited", round.awaited.join(", "));
    const progress = say("closing.progress", number(round.played), number(round.games));
    return [progress, round.paused && say("closing.paused"), awaited].filter(Boolean).join(" ");
  }
  if (provisional) return say(status === "closed" ? "closing.hadNone" : "closing.toCome");
  return round ? say("closing.final", number(round.games_each)) : "";
}

/** @type {(props: {report: Report}) => View} */
export function UnexplainedPairings({ report: { unexplained } }) {
  if (!unexplained.length) return null;
  const items = unexplained.map(
    ({ bot, rival, games, points, expected }) =>
      htm`<li>${say("closing.pairing", bot, rival, number(points), number(games), number(expected))}</li>`,
  );
  return htm`<${Section} title=${say("closing.unexplained")}>
    <p>${say("closing.unexplained.about")}</p>
    <ul>${items}</ul>
  <//>`;
}
