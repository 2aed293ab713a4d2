// The list of the moves shown so far, newest first.

import { html } from "../dom.js";
import { cellName, outcome, playersOf, say, term } from "../words.js";
import { brokenRule } from "./cause.js";

export function told(event, players, revealed) {
  const secret = revealed ? event.secret : null;
  switch (event.type) {
    case "game_started":
      return say("move.started", players[event.first]);
    case "fleet_placed":
      return say("move.placed");
    case "shot_fired":
      return `${cellName(event.cell)} ${term("result", event.result)}`;
    case "salvo_fired":
      return say("move.salvo", event.cells.map(cellName).join(" "), event.hits);
    case "dutchman_moved":
      if (!secret) return say("move.maybe");
      return secret.by.some(Boolean) ? say("move.shifted", ...secret.by) : say("move.stayed");
    case "command_rejected":
      return say("move.rejected") + (secret ? `: ${brokenRule(secret)}` : "");
    case "game_finished":
      return outcome(players, event);
    default:
      return String(event.type);
  }
}

export function movesView(playback, addressOf) {
  const players = playersOf(playback.events[0]);
  const list = html("ol", { class: "moves", reversed: true });
  const item = (event, seq) => {
    const onclick = (click) => {
      if (addressOf && (click.ctrlKey || click.metaKey || click.shiftKey)) return;
      click.preventDefault();
      playback.seek(seq);
    };
    const who = "seat" in event && html("b", null, `${players[event.seat]} `);
    const notable = event.hits > 0 || ["hit", "sunk"].includes(event.result);
    const move = html(
      "a",
      { href: addressOf?.(seq) ?? "#/file", onclick },
      who,
      told(event, players, playback.revealed),
      playback.noteOn?.(seq),
    );
    return html("li", { value: seq, class: notable && "notable" }, move);
  };
  let revealed = false;
  let noteOn; // An analysis gives the playback one.
  playback.watch(() => {
    if (revealed !== playback.revealed || noteOn !== playback.noteOn) list.replaceChildren();
    ({ revealed, noteOn } = playback);
    for (let shown = list.childElementCount; shown > playback.seq; shown--) list.firstChild.remove();
    for (let shown = list.childElementCount; shown < playback.seq; shown++)
      list.prepend(item(playback.events[shown], shown + 1));
  });
  return list;
}
