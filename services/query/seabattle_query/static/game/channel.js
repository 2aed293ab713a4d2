// Shows one game after another: a live one if there is any, else the latest not yet shown.

import { follow, get, history, path, pause } from "../api.js";
import { html, link } from "../dom.js";
import { say, term } from "../words.js";
import { Playback } from "./playback.js";
import { tableView } from "./table.js";

const LINGER_MS = 3000;
const CHOICES = 30;

async function nextGame(tournament, shown, signal) {
  const listed = async (live) =>
    (await get(path("games"), { tournament, live, rated: true, limit: CHOICES }, signal)).games;
  const [live] = await listed(true);
  if (live && !shown.includes(live.id)) return live.id;
  const games = (await listed(null)).map((game) => game.id);
  return games.find((game) => !shown.includes(game)) ?? shown.find((game) => games.includes(game));
}

async function showGame(node, game, signal) {
  const known = await history(game, signal);
  const { rules } = known.events[0];
  // A larger board takes many more moves, so they come faster.
  const haste = Math.max(1, (rules.width * rules.height) / 100);
  const playback = new Playback(known, signal, { haste, seq: known.receipt ? 1 : known.events.length });
  const caption = html("p", { class: "caption" }, link(["games", game], game), ` · ${term("rules", rules.name)}`);
  node.replaceChildren(caption, tableView(playback, signal));
  const played = new Promise((resolve) => playback.watch(() => playback.ended && resolve()));
  await Promise.all([played, follow(game, known, signal, (grown) => playback.update(grown))]);
  await pause(LINGER_MS, signal);
}

// `tournament` is asked before each game, and may give none.
export async function runChannel(node, tournament, signal) {
  let shown = [];
  for (;;) {
    const game = await nextGame(tournament(), shown, signal);
    if (!game) {
      node.replaceChildren(html("p", { class: "note" }, say("waiting")));
      await pause(1000, signal);
      continue;
    }
    shown = [...shown.filter((other) => other !== game), game].slice(-2 * CHOICES);
    const showing = new AbortController();
    signal.addEventListener("abort", () => showing.abort(), { signal: showing.signal });
    await showGame(node, game, showing.signal).finally(() => showing.abort());
  }
}
