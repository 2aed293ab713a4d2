// A run of many games: her share of the points with its interval, and each game's replay.

/** @import { View } from "../kit/preact.js" */
/** @import { Game } from "../my-bot/types.js" */
/** @import { Report } from "../tournament/types.js" */
/** @import { Go } from "./types.js" */

import { GameReplay } from "../debugger/replay.js";
import { Button } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm, useState } from "../kit/preact.js";
import { json, orNull, path } from "../requests.js";
import { interval } from "../standings.js";
import { isOver } from "../tournament/results.js";
import { number, reasonOf, say, signed } from "../words.js";

/** @typedef {{elo: number | null, low: number | null, high: number | null}} Lead Null is no bound. */
/** @typedef {Report & {games: number, planned: number, match: Lead & {bot: string} | null}} MatchReport */

const LOOK_MS = 500;
const MOST_GAMES = 100;
const FAULTS = ["crashed", "timeout", "illegal_commands"];

/** @type {(share: number) => string} */
const whole = (share) => number(share, { style: "percent" });

/**
 * The share of the points that a lead in Elo stands for.
 * @type {(elo: number) => number}
 */
const shareAt = (elo) => 1 / (1 + 10 ** (-elo / 400));

/**
 * Her draft is the first of the two, whose side the report takes.
 * @type {(props: {report: MatchReport}) => View}
 */
function Figure({ report }) {
  const own = report.standings.find(({ bot }) => bot === report.match?.bot);
  if (!report.match || !own || report.games === 0) return null;
  const [{ elo, low, high }, { wins, losses, draws }] = [report.match, own];
  const [least, most] = [shareAt(low ?? -Infinity), shareAt(high ?? Infinity)];
  const verdict = least > 0.5 ? "stronger" : most < 0.5 ? "weaker" : "unclear";
  return htm`<p id="figure">
      <b>${whole((wins + draws / 2) / report.games)}</b> ${say("match.share", whole(least), whole(most))}
    </p>
    <p>
      ${say("match.score", number(wins), number(losses))}${draws > 0 && ` ${say("match.draws", number(draws))}`}
      ${![elo, low, high].includes(null) && ` ${say("elo")}: ${signed(elo)} (${interval({ low, high })}).`}
      ${isOver(report) && ` ${say(`match.${verdict}`)}`}
    </p>`;
}

/** @type {(game: Game) => number} */
const numberOf = ({ id }) => Number(id.split("-").at(-1));

/** @type {(game: Game, player: string) => "won" | "lost" | "drawn"} */
const resultOf = ({ winner, players }, player) =>
  winner === null ? "drawn" : players[winner] === player ? "won" : "lost";

/** @type {(id: string, signal: AbortSignal) => Promise<{report: MatchReport, games: Game[]} | null>} */
async function matchOf(id, signal) {
  // It has no report until the director has begun it.
  const report = await json("GET", path("tournaments", id), { signal }).catch(orNull);
  if (!report) return null;
  const query = { tournament: id, live: false, limit: MOST_GAMES, current: isOver(report) };
  /** @type {{games: Game[]}} */
  const { games } = await json("GET", path("games"), { query, signal });
  return { report, games: games.sort((one, other) => numberOf(one) - numberOf(other)) };
}

/** @type {(props: {id: string, bot: string, files: string[], go: Go}) => View} */
export function Match({ id, ...shared }) {
  const [opened, open] = useState("");
  const [found] = useLoad(
    (signal) => matchOf(id, signal),
    [id],
    (now) => (now && isOver(now.report) ? null : LOOK_MS),
  );
  if (!found) return htm`<progress aria-label=${say("games")} />`;
  const { report, games } = found;
  const player = report.match?.bot ?? shared.bot;
  const isFault = (/** @type {Game} */ game) => FAULTS.includes(game.reason ?? "") && resultOf(game, player) !== "won";
  const faults = games.filter(isFault);
  const buttons = games.map((game) => {
    const [result, place] = [resultOf(game, player), numberOf(game)];
    const words = say("match.game", place, say(`games.${result}`), reasonOf({ reason: game.reason, limit: null }));
    return htm`<${Button} key=${game.id} class=${isFault(game) ? "lost fault" : result} label=${place} title=${words}
      aria-label=${words} aria-pressed=${game.id === opened} onClick=${() => open(game.id)} />`;
  });
  const progress = htm`<progress max=${report.planned} value=${report.games} aria-label=${say("games")} />`;
  return htm`${!isOver(report) && progress}
    <${Figure} report=${report} />
    ${report.status === "cancelled" && htm`<p>${say("match.cut", number(report.games), number(report.planned))}</p>`}
    ${
      faults.length > 0 &&
      htm`<p class="tools">
        <span class="rejected">${say("match.faults", number(faults.length))}</span>
        <${Button} label=${say("match.firstFault")} onClick=${() => open(faults[0].id)} />
      </p>`
    }
    ${games.length > 0 && htm`<p class="note">${say("match.open")}</p>`}
    <div class="match-games" role="group" aria-label=${say("games")}>${buttons}</div>
    ${opened && htm`<div key=${opened} ref=${bringIntoView}><${GameReplay} game=${opened} ...${shared} /></div>`}`;
}

/** @type {(element: HTMLElement | null) => void} */
const bringIntoView = (element) => element?.scrollIntoView({ block: "nearest" });
