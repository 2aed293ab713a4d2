// The organiser's panel for closing a ladder, and what its table says of the closing round.

/** @import { Forecast, Report } from "./types.js" */

import { path } from "../api.js";
import { html, refill } from "../dom.js";
import { json } from "../my-bot/requests.js";
import { span } from "../organiser/forecast.js";
import { askingButton, button } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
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

/**
 * `done` is called when the panel has shut, whether or not anything was changed.
 * @type {(ladder: string, done: () => Promise<unknown>, signal: AbortSignal) => {element: HTMLElement, open: (report: Report) => Promise<void>}}
 */
export function closingPanel(ladder, done, signal) {
  const [warning, forecast, alert] = [html("p"), html("div", { role: "status" }), html("p", { role: "alert" })];
  const games = html("input", { name: "games", type: "number", min: 2, step: 2, inputmode: "numeric" });
  const query = () => (games.value ? `?${new URLSearchParams({ games: games.value })}` : "");
  /** @type {(why: string) => void} */
  const refused = (why) => refill(alert, why);
  const foresee = async () => {
    const asked = query();
    /** @type {Forecast} */
    const found = await json("GET", path("ladders", ladder, "forecast") + asked, signal);
    if (asked !== query()) return found; // She has typed on.
    refill(alert);
    refill(
      forecast,
      forecastLines(found).map((line) => html("p", null, line)),
    );
    return found;
  };
  games.addEventListener("input", () =>
    foresee().catch((error) => {
      if (error instanceof Refusal) refused(error.message);
      else if (!signal.aborted) throw error;
    }),
  );
  const shut = async () => {
    element.hidden = true;
    await done();
  };
  /** @type {(how: string) => Promise<void>} */
  const close = async (how) => {
    await json("POST", path("ladders", ladder, "close") + how, signal);
    await shut();
  };
  const begin = askingButton("closing.begin", () => close(query()), refused, "main");
  const now = askingButton("closing.now", async () => confirm(say("closing.sureNow", ladder)) && close("?now=true"), refused);
  const field = html("label", null, say("closing.games"), games);
  const tools = html("div", { class: "tools" }, begin, now, button("closing.back", shut));
  const element = html("div", { class: "closing", hidden: true }, warning, field, forecast, tools, alert);
  return {
    element,
    async open(report) {
      games.value = "";
      const found = await foresee();
      games.value = games.max = String(found.games_each);
      field.hidden = begin.hidden = !found.bots;
      const round = report.closing_round;
      refill(warning, round ? say("closing.again", number(round.played)) : say("closing.about"));
      refill(begin, say(round ? "closing.beginAgain" : "closing.begin"));
      element.hidden = false;
      (found.bots ? games : now).focus();
    },
  };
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

/** @type {(report: Report) => HTMLElement | null} */
export function unexplainedPairings({ unexplained }) {
  if (!unexplained.length) return null;
  const items = unexplained.map(({ bot, rival, games, points, expected }) =>
    html("li", null, say("closing.pairing", bot, rival, number(points), number(games), number(expected))),
  );
  const heading = html("h2", null, say("closing.unexplained"));
  return html("section", null, heading, html("p", null, say("closing.unexplained.about")), html("ul", null, items));
}
