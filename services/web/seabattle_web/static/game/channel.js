// Shows one game after another: a live one if there is any, else the latest not yet shown.

import { get, history, path, pause } from "../api.js";
import { html, link, refill } from "../dom.js";
import { tiebreakMark } from "../lists.js";
import { say, term } from "../words.js";
import { keepUp, lagView, livenessMark } from "./liveness.js";
import { Playback } from "./playback.js";
import { tableView } from "./table.js";

const LINGER_MS = 3000;
const LOOK_MS = 250;
const CHOICES = 30;

async function nextGame(tournament, shown, signal) {
  const listed = async (live) =>
    (await get(path("games"), { tournament, live, stopped: false, rated: true, limit: CHOICES }, signal)).games;
  const isNew = (game) => !shown.includes(game.id);
  const live = (await listed(true)).find(isNew);
  if (live) return live;
  const games = (await listed(null)).filter((game) => game.reason !== "aborted");
  return games.find(isNew) ?? games.toSorted((one, other) => shown.indexOf(one.id) - shown.indexOf(other.id))[0];
}

async function showGame(node, game, isOutdated, signal) {
  const known = await history(game.id, signal);
  const { rules } = known.events[0];
  // A larger board takes many more moves, so they come faster.
  const haste = Math.max(1, (rules.width * rules.height) / 100);
  const playback = new Playback(known, signal, { haste, seq: known.receipt ? 1 : known.events.length });
  const mark = html("span");
  const facts = [link(["games", game.id], game.id), ` · ${term("rules", rules.name)}`, tiebreakMark(game)];
  node.replaceChildren(
    html("p", { class: "caption" }, mark, " ", facts, " ", lagView(playback)),
    tableView(playback, signal),
  );
  playback.watch(() => {
    const isReplay = known.receipt || !playback.ended;
    refill(mark, livenessMark(playback) ?? (isReplay && html("span", { class: "replayed" }, say("replay"))));
  });
  const play = async () => {
    while (!(playback.ended || playback.stopped || isOutdated())) await pause(LOOK_MS, signal);
    if (!isOutdated()) await pause(LINGER_MS, signal);
  };
  const played = play();
  await Promise.race([played, keepUp(game.id, playback, signal).then(() => played)]);
}

// `tournament` is asked before each game, and may give none. A game is left early once `isOutdated` says so.
export async function runChannel(node, tournament, signal, isOutdated = () => false) {
  let shown = [];
  for (;;) {
    const game = await nextGame(await tournament(), shown, signal);
    if (!game) {
      node.replaceChildren(html("p", { class: "note" }, say("waiting")));
      await pause(LINGER_MS, signal);
      continue;
    }
    shown = [...shown.filter((other) => other !== game.id), game.id].slice(-4 * CHOICES);
    const showing = new AbortController();
    signal.addEventListener("abort", () => showing.abort(), { signal: showing.signal });
    await showGame(node, game, isOutdated, showing.signal).finally(() => showing.abort());
  }
}
