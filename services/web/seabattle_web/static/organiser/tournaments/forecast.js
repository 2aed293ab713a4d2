// What the check says of a tournament that is yet to start.

/** @import { View } from "../../kit/preact.js" */
/** @import { Account, Forecast } from "../types.js" */

import { Table } from "../../kit/lists.js";
import { span } from "../../kit/moments.js";
import { htm, takeFocus } from "../../kit/preact.js";
import { formatName, number, say } from "../../words.js";
import { called } from "../marks.js";

/** @type {(bot: Forecast["bots"][number]) => View} */
function readiness({ local, online, problem }) {
  const state = problem ? "withdrawn" : local ? "ready" : online ? "online" : "offline";
  return htm`<span class=${online ? undefined : "rejected"}>${say(`forecast.${state}`)}</span>`;
}

/** @type {(props: {forecast: Forecast, accounts: Account[]}) => View} */
export function ForecastInWords({ forecast, accounts }) {
  const { format, games, rounds, bots, seconds, longest_seconds: longest, warnings } = forecast;
  const who = (/** @type {string} */ name) => called(accounts.find((one) => one.name === name) ?? { name });
  const troubles = [...bots.flatMap(({ problem }) => problem ?? []), ...warnings];
  return htm`<h3 tabindex="-1" ref=${takeFocus}>${say("forecast.title")}</h3>
    <p>${say("forecast.size", formatName(format, bots.length), number(games), number(rounds))}</p>
    <p>${say("forecast.time", span(seconds), span(longest))}</p>
    <ul class="rejected">${troubles.map((said) => htm`<li>${said}</li>`)}</ul>
    <${Table}
      headings=${[`>${say("forecast.seed")}`, say("bot"), ""]}
      rows=${bots.map((bot, place) => [place + 1, who(bot.bot), readiness(bot)])}
    />`;
}
