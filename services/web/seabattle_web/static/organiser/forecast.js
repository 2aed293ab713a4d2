// What the check says of a tournament that is yet to start.

/** @import { Forecast } from "./types.js" */

import { html, table } from "../dom.js";
import { number, say, term } from "../words.js";

const UNITS = Object.entries({ day: 86_400, hour: 3600, minute: 60 });

/** @type {(seconds: number) => string} */
export function span(seconds) {
  const [unit, size] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  return number(Math.max(1, Math.round(seconds / size)), { style: "unit", unit, unitDisplay: "short" });
}

/** @type {(bot: Forecast["bots"][number]) => HTMLElement} */
function readiness({ local, online, problem }) {
  const state = problem ? "withdrawn" : local ? "ready" : online ? "online" : "offline";
  return html("span", { class: !online && "rejected" }, say(`forecast.${state}`));
}

/** @type {(forecast: Forecast) => unknown[]} */
export function forecastInWords({ format, games, rounds, bots, seconds, longest_seconds: longest, warnings }) {
  const troubles = [...bots.flatMap(({ problem }) => problem ?? []), ...warnings];
  return [
    html("h3", { tabindex: -1 }, say("forecast.title")),
    html("p", null, say("forecast.size", term("format", format), number(games), number(rounds))),
    html("p", null, say("forecast.time", span(seconds), span(longest))),
    html(
      "ul",
      { class: "rejected" },
      troubles.map((said) => html("li", null, said)),
    ),
    table(
      [`>${say("forecast.seed")}`, say("bot"), ""],
      bots.map((bot, place) => [place + 1, bot.bot, readiness(bot)]),
    ),
  ];
}
