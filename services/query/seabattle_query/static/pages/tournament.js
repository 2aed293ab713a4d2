import { get, path, poll, stream } from "../api.js";
import { html, link, refill, section } from "../dom.js";
import { gamesTable } from "../lists.js";
import { meetings, progress, standings } from "../standings.js";
import { say } from "../words.js";
import { moreLink } from "./list.js";

const isOver = (report) => ["finished", "cancelled"].includes(report.status) && !report.playing;

export async function tournamentPage(main, { id, signal }) {
  const first = await get(path("tournaments", id), null, signal);
  const [state, results, games] = [html("div"), html("div", { class: "columns" }), html("div")];
  const download = html("a", { href: path("tournaments", id, "export"), download: true }, say("download"));
  const actions = html("p", { class: "actions" }, link(["projector", id], say("projector")), download);
  main.append(html("h1", null, first.title || id), state, actions, results, section(say("games"), games));

  const show = (report) => {
    refill(state, progress(report));
    refill(results, section(say("standings"), standings(report)), meetings(report));
    return isOver(report);
  };
  const look = async () => {
    const page = await get(path("games"), { tournament: id, limit: 20 }, signal);
    refill(games, gamesTable(page.games), moreLink("games", { tournament: id }, page.next));
  };
  await Promise.all([poll(signal, look), show(first) || stream(() => path("tournaments", id, "stream"), signal, show)]);
}
