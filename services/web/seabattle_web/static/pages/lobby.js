// Where a game begins: the choice of rules and a rival, and the viewer's own games.

/** @import { Challenge, Challenges, Finished, Rules } from "../play/types.js" */

import { POLL_MS, pause, poll } from "../api.js";
import { presets, rivals } from "../choices.js";
import { html, link, refill, section } from "../dom.js";
import { askingButton, goToPlay } from "../play/buttons.js";
import { againstWhom, canSay, rulesInBrief, rulesName } from "../play/naming.js";
import { Picker } from "../play/picker.js";
import { issue, ownGames } from "../play/requests.js";
import { rivalChoice } from "../play/rivals.js";
import { say } from "../words.js";

/** @type {(rules: string, rival: string | null) => string} */
const gameName = (rules, rival) => `${rulesName(rules)}, ${againstWhom(rival)}`;

/** @type {(challenge: Challenge, note: string) => HTMLElement} */
const item = ({ id, rules, rival }, note) =>
  html("li", null, link(["play", id], gameName(rules, rival)), html("span", { class: "title" }, ` · ${note}`));

/** @type {(challenge: Challenge) => HTMLElement} */
const unfinishedItem = (one) => item(one, say(one.may_accept ? "end.offered" : `lobby.${one.status}`));

/** @type {(finished: Finished) => HTMLElement} */
function finishedItem({ challenge, result, reason }) {
  const key = [`lobby.${result}.${reason}`, `lobby.${result}`].find(canSay);
  return item(challenge, say(key ?? "lobby.over"));
}

/** @type {(title: string, items: HTMLElement[]) => HTMLElement | false} */
const listOf = (title, items) => items.length > 0 && section(say(title), html("ul", null, items));

function ownGamesView() {
  const [unfinished, over] = [html("div", { id: "unfinished" }), html("div", { id: "finished" })];
  /** @param {Challenges} own */
  const draw = ({ challenges, finished }) => {
    refill(unfinished, listOf("lobby.unfinished", challenges.map(unfinishedItem)));
    refill(over, listOf("lobby.finished", finished.map(finishedItem)));
  };
  return { element: html("div", { class: "columns" }, unfinished, over), draw };
}

/**
 * @param {Rules[]} all
 * @param {string | null} wanted A rival that the address names.
 * @param {AbortSignal} signal
 */
function newGameView(all, wanted, signal) {
  const [brief, cards] = [html("div"), html("div", { class: "options" })];
  const [choice, alert] = [html("span", { class: "wraps" }), html("p", { role: "alert" })];
  const describe = () => {
    refill(brief, all.filter(({ name }) => name === rules.value).map(rulesInBrief));
    refill(choice, gameName(rules.value, rival.value()));
    refill(alert);
  };
  const rules = new Picker("rules", "traditional", () => {
    describe();
    rival.lookSoon();
  });
  if (!all.some(({ name }) => name === rules.value)) rules.choose(all[0].name);
  const rival = rivalChoice(() => rules.value, wanted, describe, signal);
  rules.fill(
    cards,
    all.map(({ name, width, height }) => ({ value: name, title: rulesName(name), note: `${width}×${height}` })),
  );
  describe();
  const start = async () => {
    refill(alert);
    goToPlay((await issue(rules.value, rival.value(), signal)).id);
  };
  const go = askingButton("lobby.start", start, (why) => refill(alert, why), "main");
  const element = html(
    "div",
    { class: "columns lobby" },
    html("div", null, rules.fieldset(say("rules"), cards), brief),
    html(
      "div",
      null,
      rival.element,
      html("div", { class: "start" }, go, choice, alert),
      html("p", { class: "note" }, say("lobby.free")),
    ),
  );
  return { element, look: rival.look };
}

/** @type {(main: HTMLElement, visit: {query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function lobbyPage(main, { query, signal }) {
  const [first, all] = await Promise.all([rivals(signal), presets(signal)]);
  const [own, heading] = [ownGamesView(), html("h1", null, say("play"))];
  if (!first?.guests) {
    const why = html("p", { role: "alert" }, say(first ? "refused.403" : "lobby.onlyShows"));
    main.append(heading, why, own.element, html("p", null, link(["games"], `${say("games")} →`)));
    if (!first) return;
    // A game that is under way may be finished, but no invitation can be accepted.
    return poll(signal, async () => {
      const { challenges, finished } = await ownGames(signal);
      own.draw({ challenges: challenges.filter(({ status }) => status !== "waiting"), finished });
    });
  }
  const fresh = newGameView(all, query.get("rival"), signal);
  const look = () => Promise.all([ownGames(signal).then(own.draw), fresh.look()]);
  await look();
  main.append(heading, own.element, fresh.element);
  if (query.has("rival")) main.querySelector("#rival :checked")?.scrollIntoView({ block: "center" });
  await pause(POLL_MS, signal);
  await poll(signal, look);
}
