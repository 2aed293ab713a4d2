import { get, path, poll, stream } from "../api.js";
import { html, link, refill, section } from "../dom.js";
import { gamesTable } from "../lists.js";
import { progress, standings } from "../standings.js";
import { bracket } from "../tournament/bracket.js";
import { crosstable } from "../tournament/crosstable.js";
import { isOver, isRuledOnSince, isStopped, winnerLine } from "../tournament/results.js";
import { swissRounds } from "../tournament/rounds.js";
import { splitSection } from "../tournament/split.js";
import { say } from "../words.js";
import { moreLink } from "./list.js";

// Otherwise each table needs the page's whole width.
const fitsSideBySide = ({ standings }) => standings.length <= 6 && standings.every(({ bot }) => bot.length <= 12);

function meetings(report) {
  if (report.bracket) return section(say("bracket"), bracket(report, report.bracket));
  return [
    report.pairings && section(say("rounds"), swissRounds(report, report.pairings)),
    report.crosstable && !report.match && report.standings.length > 1 && section(say("crosstable"), crosstable(report)),
  ];
}

export async function tournamentPage(main, { id, signal }) {
  let report = await get(path("tournaments", id), null, signal);
  let stopped = await isStopped(report, signal);
  const [state, split, games] = [html("div"), html("div"), html("div")];
  const results = html("div", { class: fitsSideBySide(report) && "columns" });
  const actions = html(
    "p",
    { class: "actions" },
    link(["projector", id], say("projector")),
    (report.bracket || report.match) && html("a", { href: `#/projector/${id}?final` }, say("final.show")),
    html("a", { href: path("tournaments", id, "export"), download: true }, say("download")),
  );
  main.append(html("h1", null, report.title || id), state, actions, results, split, section(say("games"), games));

  const showState = () => {
    const why =
      stopped &&
      !isOver(report) &&
      html("p", { class: "note" }, say("stopped.why"), " ", html("code", null, `seabattle tournament resume ${id}`));
    refill(state, progress(report, Boolean(why)), why, winnerLine(report));
  };
  const show = (latest) => {
    report = latest;
    showState();
    const parts = [section(say("standings"), standings(report)), meetings(report)];
    refill(results, report.bracket ? parts.reverse() : parts);
    return isOver(report);
  };
  const showSplit = async () => refill(split, await splitSection(report, signal));
  const look = async () => {
    if (await isRuledOnSince(report, signal)) {
      if (show(await get(path("tournaments", id), null, signal))) await showSplit();
    }
    const page = await get(path("games"), { tournament: id, limit: 20 }, signal);
    refill(games, gamesTable(page.games), moreLink("games", { tournament: id }, page.next));
    stopped = await isStopped(report, signal);
    showState();
  };
  await Promise.all([
    poll(signal, look),
    Promise.resolve(show(report) || stream(() => path("tournaments", id, "stream"), signal, show)).then(showSplit),
  ]);
}
