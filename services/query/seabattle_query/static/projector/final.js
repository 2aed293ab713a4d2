// A final, game by game. Its score counts only the games that the room has seen.

/** @import { Report } from "../tournament/types.js" */

import { follow, get, history, path, pause } from "../api.js";
import { html, link, refill } from "../dom.js";
import { controlsView } from "../game/controls.js";
import { Playback } from "../game/playback.js";
import { tableView } from "../game/table.js";
import { tiebreakMark } from "../lists.js";
import { isOver } from "../tournament/results.js";
import { number, say, term } from "../words.js";

/** @typedef {{id: string, rules: string, players: string[], reason: string | null, breaks_tie: boolean}} Game */

const WAIT_MS = 1000;

/** @type {(game: Game) => number} */
const numberOf = ({ id }) => Number(id.split("-").at(-1));

/**
 * Without a bracket they are the best two. They are in the order of their names, which gives nothing away.
 * @type {(report: Report) => string[] | undefined}
 */
function finalistsOf(report) {
  if (report.bracket) return report.bracket[report.rounds - 1]?.[0].bots.toSorted();
  return report.bots === 2 || isOver(report) ? report.standings.slice(0, 2).map(({ bot }) => bot).sort() : undefined;
}

/** @type {(tournament: string, pair: string[], signal: AbortSignal) => Promise<Game[]>} */
async function gamesOf(tournament, [bot, rival], signal) {
  /** @type {Game[]} */
  const games = [];
  for (let after = null, more = true; more; more = after !== null) {
    const page = await get(path("games"), { tournament, bot, rival, after, limit: 1000 }, signal);
    games.push(...page.games);
    after = page.next;
  }
  return games.filter(({ reason }) => reason !== "aborted").sort((one, other) => numberOf(one) - numberOf(other));
}

/**
 * It ends when the presenter asks for the next game. Asked sooner, it first goes to this one's end.
 * @param {HTMLElement} stage
 * @param {string} game
 * @param {{next: HTMLElement, ended: (ending: {winner: number | null, reason: string}) => void}} presenter
 * @param {AbortSignal} signal
 */
async function present(stage, game, { next, ended }, signal) {
  const known = await history(game, signal);
  /** @type {Playback & {events: any[]}} */
  const playback = /** @type {any} */ (new Playback(known, signal));
  stage.replaceChildren(tableView(playback, signal), ...controlsView(playback, signal));
  let isCounted = false;
  playback.watch(() => {
    if (playback.ended && !isCounted) ended(playback.events.at(-1));
    isCounted ||= playback.ended;
    refill(next, say(isCounted ? "final.next" : "final.skip"));
  });
  const asked = new Promise((resolve) => {
    next.addEventListener("click", () => (isCounted ? resolve(null) : playback.seek(playback.events.length)), { signal });
  });
  await Promise.race([asked, follow(game, known, signal, (/** @type {object} */ grown) => playback.update(grown)).then(() => asked)]);
}

/** @type {(main: HTMLElement, id: string, signal: AbortSignal) => Promise<void>} */
export async function showFinal(main, id, signal) {
  /** @type {Report} */
  let report = await get(path("tournaments", id), null, signal);
  const [tally, caption, stage] = [html("p", { class: "tally", role: "status" }), html("p", { class: "caption" }), html("div")];
  const next = html("button", { class: "main", hidden: true });
  const leave = link(["projector", id], say("final.table"));
  const heading = html("h1", null, report.title || id, html("small", null, ` ${say("final")}`));
  main.append(html("div", { class: "final" }, heading, tally, caption, stage), html("p", { class: "actions corner" }, next, leave));
  // A presenter's remote control sends Page Down.
  addEventListener("keydown", (event) => event.key === "PageDown" && (event.preventDefault(), next.click()), { signal });

  /** @type {Map<string, number>} */
  const points = new Map();
  const seen = new Set();
  for (;;) {
    const pair = finalistsOf(report);
    const showTally = () => {
      const [one, other] = (pair ?? []).map((bot) => number(points.get(bot) ?? 0));
      refill(tally, pair && [html("span", null, pair[0]), html("b", null, `${one} : ${other}`), html("span", null, pair[1])]);
    };
    showTally();
    // The lists follow the log, so they are read a moment after the report that says that all is over.
    let game = pair && (await gamesOf(id, pair, signal)).find((one) => !seen.has(one.id));
    if (!game) {
      next.hidden = true;
      refill(caption);
      refill(stage, html("p", { class: "note" }, say("waiting")));
      await pause(WAIT_MS, signal);
      game = pair && (await gamesOf(id, pair, signal)).find((one) => !seen.has(one.id));
    }
    if (!game && isOver(report)) break;
    if (game) {
      const { players } = game;
      seen.add(game.id);
      refill(caption, say("final.game", seen.size), ` · ${term("rules", game.rules)}`, tiebreakMark(game));
      const ended = (/** @type {{winner: number | null, reason: string}} */ { winner, reason }) => {
        const gain = (/** @type {number} */ seat) => (winner === null ? Number(reason === "accuracy") / 2 : Number(winner === seat));
        players.forEach((bot, seat) => points.set(bot, (points.get(bot) ?? 0) + gain(seat)));
        showTally();
      };
      const showing = new AbortController();
      next.hidden = false;
      await present(stage, game.id, { next, ended }, AbortSignal.any([signal, showing.signal])).finally(() => showing.abort());
    }
    report = await get(path("tournaments", id), null, signal);
  }
  const winner = report.status === "finished" && report.leader;
  refill(stage, html("p", { class: "champion" }, winner ? say("winner", winner) : say("nobodyWins")));
}
