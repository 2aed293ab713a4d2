// Tables of games, tournaments and bots.

import { html, link, table } from "./dom.js";
import { moment, number, outcome, say, score, term } from "./words.js";

const listed = (headings, rows) => (rows.length ? table(headings, rows) : html("p", { class: "note" }, say("nothing")));

export const liveMark = () => html("span", { class: "live" }, say("live"));

export const unratedMark = () => html("span", { class: "unrated" }, ` ${say("notRated")}`);

export const botName = (name, title) => [
  link(["bots", name], name),
  title && html("span", { class: "title" }, ` ${title}`),
];

export function gamesTable(games) {
  const rows = games.map((game) => [
    link(["games", game.id], game.players.join(` ${say("against")} `)),
    [term("rules", game.rules), game.rated === false && unratedMark()],
    game.reason ? outcome(game.players, game) : liveMark(),
    `#${game.id.slice(game.tournament.length + 1)}`,
    moment(game.started_at),
  ]);
  return listed([say("players"), say("rules"), say("result"), `>${say("game")}`, say("started")], rows);
}

export function tournamentsTable(tournaments) {
  const rows = tournaments.map((cup) => [
    link(["tournaments", cup.id], cup.title || cup.id),
    cup.status === "running" ? liveMark() : term("status", cup.status),
    `${number(cup.games)} / ${number(cup.planned)}`,
    cup.leader && botName(cup.leader),
    moment(cup.started_at),
  ]);
  return listed([say("tournament"), "", `>${say("games")}`, say("leader"), say("started")], rows);
}

export function botsTable(bots) {
  return listed(
    [say("bot"), `>${say("record")}`],
    bots.map((bot) => [botName(bot.name, bot.title), score(bot)]),
  );
}
