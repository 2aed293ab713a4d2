import { rewriteAddress } from "../address.js";
import { analysisOffer } from "../analysis/offer.js";
import { get, history, orNone, path } from "../api.js";
import { debugLinks } from "../debugger/entrance.js";
import { html, link, refill, section } from "../dom.js";
import { controlsView } from "../game/controls.js";
import { keepUp, livenessMark, tournamentOf } from "../game/liveness.js";
import { movesView } from "../game/moves.js";
import { Playback } from "../game/playback.js";
import { proofView } from "../game/proof.js";
import { tableView } from "../game/table.js";
import { annulledMark, tiebreakMark, unratedMark } from "../lists.js";
import { withQuery } from "../requests.js";
import { currentVisit } from "../visits.js";
import { playersOf, say, term } from "../words.js";

export const arenaKeys = (signal) => async () => (await get(path("key"), null, signal)).keys;

// Without `addressOf`, the game is a file's and has no links. `analysisOf` gives what stands under the controls.
export function replayView(playback, proof, signal, addressOf, analysisOf) {
  const { rules, rated } = playback.events[0];
  const heading = html(
    "h1",
    null,
    html("span", { class: "players" }, playersOf(playback.events[0]).join(` ${say("against")} `)),
    html("small", null, ` ${term("rules", rules.name)}`),
    rated === false && unratedMark(),
  );
  const table = tableView(playback, signal, Boolean(addressOf));
  const [transport, choices] = controlsView(playback, signal, addressOf);
  return html(
    "div",
    { class: "replay" },
    heading,
    html("div", null, table, transport, analysisOf?.(table), choices),
    html("aside", null, proof.element, section(say("moves"), movesView(playback, addressOf))),
  );
}

export async function gamePage(main, { id, query, signal }) {
  const tournament = tournamentOf(id);
  const [known, report] = await Promise.all([
    history(id, signal),
    get(path("tournaments", tournament), null, signal).catch(orNone),
  ]);
  const number = Number(id.slice(tournament.length + 1));
  const breaks_tie = report?.tiebreaks?.some(([first, last]) => first <= number && number <= last);
  const asked = parseInt(query.get("seq"), 10);
  const start = asked > 0 ? { seq: asked, playing: false } : { seq: known.receipt ? 1 : known.events.length };
  // A change of language draws the screen again. A live game that was being followed goes on from its newest move.
  const visit = currentVisit();
  const move = ((known.receipt || !visit.move?.playing) && visit.move) || start;
  const playback = new Playback(known, signal, { ...visit.move, ...move });
  const proof = proofView(arenaKeys(signal), signal, path("games", id, "export"));
  visit.isAnalysed ||= query.has("analysis");
  const addressOf = (seq) => withQuery(`#/games/${id}`, { seq, analysis: visit.isAnalysed ? 1 : null });
  const onOpen = () => (visit.isAnalysed = true);
  const analysisOf = (table) =>
    analysisOffer({ game: id, playback, table, signal }, { isAsked: visit.isAnalysed, onOpen });
  const caption = html("p", { class: "caption" });
  const entrances = html("p", { class: "actions entrances" });
  main.append(caption, entrances, replayView(playback, proof, signal, addressOf, analysisOf));

  let timer;
  playback.watch(() => {
    visit.move = playback.move;
    refill(
      caption,
      known.events[0].rated === false || !report ? tournament : link(["tournaments", tournament], tournament),
      id.slice(tournament.length),
      tiebreakMark({ breaks_tie }),
      report?.annulled && [` · ${say("tournament")} `.toLowerCase(), annulledMark()],
      " ",
      livenessMark(playback),
    );
    // A paused game's address names its move. Browsers limit how often it may change.
    clearTimeout(timer);
    const address = addressOf(playback.playing || (playback.ended && !(asked > 0)) ? null : playback.seq);
    timer = setTimeout(() => signal.aborted || rewriteAddress(address), 300);
  });
  proof.examine(known);
  const offered = debugLinks(known.events[0], () => !playback.playing && playback.seq, signal);
  await Promise.all([offered.then((links) => refill(entrances, links)), keepUp(id, playback, signal, proof.examine)]);
}
