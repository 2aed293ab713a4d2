import { get, path, poll } from "../api.js";
import { html, link, refill, section } from "../dom.js";
import { runChannel } from "../game/channel.js";
import { gamesTable, tournamentsTable } from "../lists.js";
import { say } from "../words.js";

export function homePage(main, { signal }) {
  const [channel, live, tournaments, games] = [{ class: "channel" }, { id: "live" }, null, null].map((given) =>
    html("div", given),
  );
  const more = (kind) => html("p", null, link([kind], `${say("more")} →`));
  main.append(
    html("p", { class: "welcome" }, html("a", { class: "button main", href: "#/play" }, `${say("home.invitation")} →`)),
    html("div", { class: "front" }, channel, section(say("liveNow"), live)),
    html(
      "div",
      { class: "columns" },
      section(say("recentTournaments"), tournaments, more("tournaments")),
      section(say("recentGames"), games, more("games")),
    ),
  );
  const look = async () => {
    const playing = (await get(path("games"), { live: true, limit: 10 }, signal)).games;
    const invitation = html("p", null, say("nothingLive"), " ", html("code", null, "seabattle match random hunter"));
    refill(live, playing.length ? gamesTable(playing) : invitation);
    refill(tournaments, tournamentsTable((await get(path("tournaments"), { limit: 8 }, signal)).tournaments));
    refill(games, gamesTable((await get(path("games"), { live: false, limit: 8 }, signal)).games));
  };
  return Promise.all([poll(signal, look), runChannel(channel, () => null, signal)]);
}
