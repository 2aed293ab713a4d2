import { get, path, pollForNews, serverNow } from "../api.js";
import { contestsTable } from "../contest/list.js";
import { isInUse } from "../contest/naming.js";
import { html, link, refill, section } from "../dom.js";
import { runChannel } from "../game/channel.js";
import { laddersTable } from "../ladder/list.js";
import { isOpen } from "../ladder/naming.js";
import { gamesTable, tournamentsTable } from "../lists.js";
import { welcomeView } from "../welcome.js";
import { say } from "../words.js";

const NEAR_MS = 120_000;
const isNear = (moment) => Boolean(moment) && Math.abs(moment - serverNow()) < NEAR_MS;
const isTurning = (contest) => contest.assignments.some((one) => isNear(one.opens) || isNear(one.deadline));

export function homePage(main, { signal }) {
  const [channel, live, ladders, tournaments, games] = [{ class: "channel" }, { id: "live" }, null, null, null].map(
    (given) => html("div", given),
  );
  const contests = html("div", { id: "contests" });
  const more = (kind) => html("p", null, link([kind], `${say("more")} →`));
  const welcome = Object.assign(welcomeView(), { hidden: true });
  const news = html(
    "div",
    { hidden: true },
    html("div", { class: "front" }, channel, html("div", null, section(say("liveNow"), live), ladders)),
    html(
      "div",
      { class: "columns" },
      section(say("recentTournaments"), tournaments, more("tournaments")),
      section(say("recentGames"), games, more("games")),
    ),
  );
  main.append(
    html("p", { class: "welcome" }, html("a", { class: "button main", href: "#/play" }, `${say("home.invitation")} →`)),
    contests,
    welcome,
    news,
  );
  const look = async () => {
    const listed = async (kind, filters) => (await get(path(kind), filters, signal))[kind];
    const [playing, cups, played, open, used] = await Promise.all([
      listed("games", { live: true, stopped: false, limit: 10 }),
      listed("tournaments", { limit: 8 }),
      listed("games", { live: false, limit: 8 }),
      listed("ladders").then((all) => all.filter(isOpen)),
      listed("contests").then((all) => all.filter(isInUse)),
    ]);
    news.hidden = ![playing, cups, played, open].some((found) => found.length);
    welcome.hidden = !news.hidden;
    const invitation = html("p", null, say("nothingLive"), " ", html("code", null, "seabattle match random hunter"));
    refill(contests, used.length > 0 && section(say("contests"), contestsTable(used)));
    refill(live, playing.length ? gamesTable(playing) : invitation);
    refill(ladders, open.length > 0 && section(say("ladders"), laddersTable(open)));
    refill(tournaments, tournamentsTable(cups));
    refill(games, gamesTable(played));
    return playing.length > 0 || cups.some((cup) => cup.status === "running") || used.some(isTurning);
  };
  return Promise.all([pollForNews(signal, look), runChannel(channel, () => null, signal)]);
}
