// A final, game by game. Its score counts only the games that the room has seen.

/** @import { Followed } from "../game/liveness.js" */
/** @import { Report } from "../tournament/types.js" */

import { rewriteAddress } from "../address.js";
import { get, history, path, pause } from "../api.js";
import { html, link, refill } from "../dom.js";
import { controlsView } from "../game/controls.js";
import { keepUp, livenessMark } from "../game/liveness.js";
import { Playback } from "../game/playback.js";
import { tableView } from "../game/table.js";
import { annulledMark, struckMark, tiebreakMark } from "../lists.js";
import { isOver, isStopped } from "../tournament/results.js";
import { listedAs, number, say, term } from "../words.js";
import { conclusion, finalistsOf, hasFinal } from "./finalists.js";

/** @typedef {{winner: number | null, reason: string | null}} Ending */
/** @typedef {Ending & {id: string, rules: string, players: string[], breaks_tie: boolean}} Game */

const WAIT_MS = 1000;

/** @type {(game: Game) => number} */
const numberOf = ({ id }) => Number(id.split("-").at(-1));

/** @type {(games: Game[], bot: string) => number} */
function scoreOf(games, bot) {
  const draws = games.filter(({ winner, reason }) => winner === null && reason === "accuracy");
  return games.filter(({ players, winner }) => winner !== null && players[winner] === bot).length + draws.length / 2;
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
 * @param {Game} game
 * @param {{stage: HTMLElement, mark: HTMLElement, next: HTMLElement}} screen
 * @param {(ending: Ending) => void} ended
 * @param {AbortSignal} signal
 */
async function present(game, { stage, mark, next }, ended, signal) {
  const playback = /** @type {Followed} */ (new Playback(await history(game.id, signal), signal));
  stage.replaceChildren(tableView(playback, signal), ...controlsView(playback, signal));
  let isCounted = false;
  playback.watch(() => {
    if (playback.ended && !isCounted) ended(/** @type {Ending} */ (playback.events.at(-1)));
    isCounted ||= playback.ended;
    refill(mark, livenessMark(playback));
    refill(next, say(isCounted ? "final.next" : "final.skip"));
  });
  const asked = new Promise((resolve) => {
    const onclick = () => (isCounted ? resolve(null) : playback.seek(playback.events.length));
    next.addEventListener("click", onclick, { signal });
  });
  await Promise.race([asked, keepUp(game.id, playback, signal).then(() => asked)]);
}

/** @type {(main: HTMLElement, id: string, query: URLSearchParams, signal: AbortSignal) => Promise<void>} */
export async function showFinal(main, id, query, signal) {
  /** @type {Report} */
  let report = await get(path("tournaments", id), null, signal);
  const [tally, caption] = [html("p", { class: "tally", role: "status" }), html("p", { class: "caption" })];
  const [stage, mark, next] = [html("div"), html("span"), html("button", { class: "main", hidden: true })];
  const kind = html("small");
  main.append(
    html("div", { class: "final" }, html("h1", null, report.title || id, kind), tally, caption, stage),
    html("p", { class: "actions corner" }, next, link(["projector", id], say("final.table"))),
  );
  // The address names the game, so that a reload in front of the room loses nothing.
  const addressOf = (/** @type {number} */ place) => `#/projector/${id}?final&game=${place + 1}`;
  let seen = Math.max(0, (parseInt(query.get("game") ?? "", 10) || 1) - 1);
  // A presenter's remote control sends these two keys.
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "PageDown") next.click();
    else if (event.key === "PageUp" && seen) location.replace(addressOf(seen - 1));
    if (event.key.startsWith("Page")) event.preventDefault();
  };
  addEventListener("keydown", onKey, { signal });

  // The list of games may be a moment behind the report, so the end must be seen twice.
  for (let wasOver = false; ; report = await get(path("tournaments", id), null, signal)) {
    const finalists = finalistsOf(report);
    const what = hasFinal(report) ? say("final") : finalists || !isOver(report) ? say("final.bestTwo") : "";
    refill(kind, ` ${what}`, report.annulled && [" · ", annulledMark()]);
    const games = finalists ? await gamesOf(id, finalists, signal) : [];
    const [pair, game] = [games[0]?.players ?? finalists ?? [], games[seen]];
    const showScore = (/** @type {Game[]} */ counted) => {
      const score = pair.map((bot) => scoreOf(counted, bot));
      const [one, other] = pair.map((bot) =>
        html("span", null, listedAs(report, bot), report.struck.includes(bot) && struckMark()),
      );
      refill(tally, one && [one, html("b", null, score.map((points) => number(points)).join(" : ")), other]);
      return score;
    };
    const score = showScore(games.slice(0, seen));
    rewriteAddress(addressOf(Math.min(seen, games.length)));
    next.hidden = !game;
    caption.replaceChildren();
    if (game) {
      caption.append(
        say("final.game", seen + 1),
        ` · ${term("rules", game.rules)}`,
        tiebreakMark(game) || "",
        " ",
        mark,
      );
      const ended = (/** @type {Ending} */ ending) => showScore([...games.slice(0, seen), { ...game, ...ending }]);
      const showing = new AbortController();
      await present(game, { stage, mark, next }, ended, AbortSignal.any([signal, showing.signal])).finally(() =>
        showing.abort(),
      );
      seen++;
    } else if (wasOver) {
      return refill(stage, conclusion(report, pair, score, games.length));
    } else {
      wasOver = isOver(report);
      const why = !wasOver && say((await isStopped(report, signal)) ? "final.stopped" : "waiting");
      refill(stage, html("p", { class: "conclusion" }, why));
      await pause(WAIT_MS, signal);
    }
  }
}
