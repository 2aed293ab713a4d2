// Tables of games, tournaments and bots.

import { html, link, table } from "./dom.js";
import { listedAs, moment, number, outcome, playersOf, say, score, term } from "./words.js";

const listed = (headings, rows, kind) =>
  rows.length ? table(headings, rows, { class: kind }) : html("p", { class: "note" }, say("nothing"));

const wrapping = (...words) => html("span", { class: "wraps" }, words);

export const liveMark = () => html("span", { class: "live" }, say("live"));

export const stoppedMark = () => html("span", { class: "stopped" }, say("status.stopped"));

export const annulledMark = () => html("span", { class: "ruled-out" }, say("annulled"));

export const struckMark = () => [" ", html("span", { class: "struck" }, say("struck"))];

export const unratedMark = () => html("span", { class: "unrated" }, ` ${say("notRated")}`);

export const tiebreakMark = (game) => game.breaks_tie && html("span", { class: "tiebreak" }, ` · ${say("breaksTie")}`);

export const botName = (name, title, isStruck = false) =>
  wrapping(
    link(["bots", name], isStruck ? html("s", null, name) : name),
    title && html("span", { class: "title" }, ` ${title}`),
    isStruck && struckMark(),
  );

export const entrantName = (cup, name, title) => botName(listedAs(cup, name), title, cup.struck.includes(name));

/**
 * Names those that a table leaves out. `how` says what became of their games.
 * @type {(names: string[], how?: string, linkTo?: (name: string) => Element) => Element | false}
 */
export const struckNote = (names, how, linkTo = (name) => link(["bots", name], name)) =>
  names.length > 0 &&
  html(
    "p",
    { class: "struck-note wraps" },
    html("b", null, say("struck.these")),
    names.map((name, place) => [place ? ", " : " ", linkTo(name)]),
    ". ",
    how && html("span", { class: "note" }, how),
  );

export const gamesAddress = (filters) => `#/games?${new URLSearchParams(filters)}`;

// A forfeited game is done with too.
export const gamesDone = ({ games, forfeited }) => games + forfeited;

export function gamesTable(games) {
  const rows = games.map((game) => [
    wrapping(link(["games", game.id], playersOf(game).join(` ${say("against")} `))),
    [term("rules", game.rules), game.rated === false && unratedMark()],
    game.reason ? wrapping(outcome(playersOf(game), game)) : game.stopped ? stoppedMark() : liveMark(),
    [`#${game.id.slice(game.tournament.length + 1)}`, tiebreakMark(game)],
    moment(game.started_at),
  ]);
  return listed([say("players"), say("rules"), say("result"), `>${say("game")}`, say("started")], rows, "listing");
}

function statusOf(cup) {
  if (cup.annulled) return annulledMark();
  return cup.stopped ? stoppedMark() : cup.status === "running" ? liveMark() : term("status", cup.status);
}

function leaderOf(cup) {
  if (cup.leader) return entrantName(cup, cup.leader);
  const hasPlaces = cup.status === "finished" && !cup.annulled && cup.bots > cup.struck.length;
  return hasPlaces && wrapping(say("leader.shared"));
}

export function tournamentsTable(tournaments) {
  const rows = tournaments.map((cup) => [
    [
      wrapping(link(["tournaments", cup.id], cup.title || cup.id)),
      cup.struck.length > 0 && html("span", { class: "subline" }, say("struck.count", number(cup.struck.length))),
    ],
    statusOf(cup),
    `${number(gamesDone(cup))} / ${number(cup.planned)}`,
    leaderOf(cup),
    moment(cup.started_at),
  ]);
  const headings = [say("tournament"), say("status"), `>${say("games")}`, say("leader"), say("started")];
  return listed(headings, rows, "listing");
}

export function botsTable(bots) {
  return listed(
    [say("bot"), `>${say("record")}`],
    bots.map((bot) => [botName(bot.name, bot.title, bot.struck), score(bot)]),
  );
}
