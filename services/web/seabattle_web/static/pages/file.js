// Replays an export, which never leaves the browser.

import { choice, html } from "../dom.js";
import { Playback } from "../game/playback.js";
import { proofView } from "../game/proof.js";
import { stateAfter } from "../game/state.js";
import { bytesOf, Unreadable } from "../unpacking.js";
import { say } from "../words.js";
import { arenaKeys, replayView } from "./game.js";

const MOST_MB = 100;
const MOST_SIDE = 26;
// The latest file's games, and where she is in them. A change of language or letters draws the screen again.
let [games, place] = [null, null];

async function textOf(file) {
  const data = await bytesOf(file, MOST_MB);
  // PowerShell's `>` writes UTF-16.
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[data[0]] ?? "utf-8").decode(data);
}

function parsed(line, number) {
  try {
    const entry = JSON.parse(line);
    if (["checkpoint", "inclusion"].includes(entry.type)) return {};
    const stream = entry.game ?? entry.tournament ?? entry.ladder ?? entry.contest;
    if (typeof entry.type === "string" && typeof stream === "string") return entry;
  } catch {
    // Reported below, like any other line that is no entry.
  }
  throw new Unreadable(say("file.line", number));
}

function gamesIn(text) {
  const found = new Map();
  text.split(/\r\n?|\n/).forEach((line, place) => {
    const entry = line.trim() && parsed(line.trim(), place + 1);
    if (!entry.game) return;
    if (!found.has(entry.game)) found.set(entry.game, { events: [], receipt: null });
    if (entry.type === "receipt") found.get(entry.game).receipt = entry;
    else found.get(entry.game).events.push(entry);
  });
  if (!found.size) throw new Unreadable(say("file.empty"));
  return found;
}

// A file may hold anything, and a board of a billion cells must not hang the page.
function isDrawable(events) {
  const upTo = (most) => (value) => Number.isInteger(value) && value >= 0 && value <= most;
  const areCells = (cells) => cells.every((cell) => cell.length === 2 && cell.every(upTo(MOST_SIDE)));
  const isFleet = (units) => units.every((unit) => unit.length > 0 && unit.length <= MOST_SIDE && areCells(unit));
  try {
    const { rules, players } = events[0];
    const sizes = [
      rules.width,
      rules.height,
      ...Object.values(rules.zones).flat(),
      ...rules.fleet.map((unit) => unit.size),
    ];
    const units = rules.fleet.reduce((sum, squadron) => sum + Math.abs(squadron.count), 0);
    return (
      players.length === 2 &&
      sizes.every(upTo(MOST_SIDE)) &&
      upTo(MOST_SIDE ** 2)(units) &&
      events.length <= 10 * MOST_SIDE ** 2 &&
      events.every((event) => areCells(event.cells ?? [event.cell ?? [0, 0]]) && isFleet(event.secret?.units ?? [])) &&
      Boolean(stateAfter(events, events.length))
    );
  } catch {
    return false;
  }
}

export function filePage(main, { signal }) {
  const [picker, stage] = [html("p"), html("div")];
  let showing = new AbortController();
  signal.addEventListener("abort", () => showing.abort());

  function show(id, move) {
    place = { id, move };
    showing.abort();
    const { signal } = (showing = new AbortController());
    const game = games.get(id);
    const proof = proofView(arenaKeys(signal), signal);
    proof.examine(game, true);
    if (!isDrawable(game.events))
      return stage.replaceChildren(html("p", { role: "alert" }, say("file.undrawable")), proof.element);
    const playback = new Playback(game, signal, move);
    playback.watch(() => (place.move = playback.move));
    stage.replaceChildren(replayView(playback, proof, signal));
  }

  function offer() {
    const ids = [...games.keys()];
    const select = choice(
      say("game"),
      ids.map((id) => [id, id]),
      place.id,
      show,
    );
    picker.replaceChildren(...(ids.length > 1 ? [select, ` ${say("file.several")}`] : []));
    show(place.id, place.move);
  }

  async function open() {
    if (!input.files.length) return;
    try {
      games = gamesIn(await textOf(input.files[0]));
      place = { id: games.keys().next().value };
      offer();
    } catch (error) {
      showing.abort();
      games = null;
      picker.replaceChildren();
      stage.replaceChildren(
        html("p", { role: "alert" }, error instanceof Unreadable ? error.message : say("failed", error.message)),
      );
    }
    input.value = ""; // So that the same file can be chosen again after an edit.
  }

  const input = html("input", { type: "file", onchange: open, hidden: true });
  // The browser's own button would be in the browser's language.
  const button = html("button", { onclick: () => input.click() }, say("file.choose"));
  main.append(html("p", null, say("chooseFile"), " ", button, input), picker, stage);
  if (games) offer();
}
