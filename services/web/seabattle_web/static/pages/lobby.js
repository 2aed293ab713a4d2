// Where a game begins: the choice of rules and a rival, and the viewer's unfinished games.

/** @import { Challenge, Rivals } from "../play/types.js" */

import { poll } from "../api.js";
import { presets, rivals } from "../choices.js";
import { html, link, refill, section } from "../dom.js";
import { askingButton, goToPlay } from "../play/buttons.js";
import { canSay, capital, rivalName, rulesInBrief, rulesName } from "../play/naming.js";
import { jot, notesOn } from "../play/notebook.js";
import { issue, unfinished } from "../play/requests.js";
import { say } from "../words.js";

/** @typedef {{value: string, title: string, note?: string | null}} Option */

// No bot's name has a space.
const FRIEND = "a friend";

/**
 * Radio buttons whose options may change. The choice is remembered for the next game.
 * @param {string} name
 * @param {string} legend
 * @param {string} usual
 * @param {() => void} [changed]
 */
function picker(name, legend, usual, changed) {
  const list = html("div", { class: "options" });
  let [wanted, offered] = [notesOn("lobby")[name] ?? usual, ""];
  /** @type {(option: Option, checked: boolean) => HTMLElement} */
  const card = ({ value, title, note }, checked) => {
    const onchange = () => {
      jot("lobby", { [name]: (wanted = value) });
      changed?.();
    };
    const radio = html("input", { type: "radio", name, value, checked, onchange });
    return html("label", null, radio, html("span", null, title), note && html("small", null, note));
  };
  return {
    element: html("fieldset", { id: name }, html("legend", null, html("h2", null, legend)), list),
    /** @type {() => string} */
    value: () => list.querySelector(":checked").value,
    /** @param {Option[]} options */
    offer(options) {
      if (offered === (offered = JSON.stringify(options))) return;
      const focused = list.contains(document.activeElement);
      const chosen = options.find(({ value }) => value === wanted) ?? options[0];
      list.replaceChildren(...options.map((option) => card(option, option === chosen)));
      if (focused) list.querySelector(":checked").focus();
    },
  };
}

/** @type {(rivals: Rivals) => Option[]} */
const rivalOptions = ({ built_ins, accounts }) => [
  ...built_ins.map((bot) => ({ value: bot, title: bot, note: canSay(`rival.${bot}`) ? say(`rival.${bot}`) : null })),
  { value: FRIEND, title: capital(say("play.friend")), note: say("rival.friend") },
  ...accounts.map(({ name, title }) => ({ value: `@${name}`, title: `@${name}`, note: title || say("rival.account") })),
];

/** @type {(challenge: Challenge) => HTMLElement} */
function unfinishedItem({ id, rules, rival, status }) {
  const against = rival ? say("play.against", rivalName(rival)) : say("play.withFriend");
  const note = html("span", { class: "title" }, say(`lobby.${status}`));
  return html("li", null, link(["play", id], `${rulesName(rules)}, ${against}`), note);
}

/** @type {(main: HTMLElement, visit: {signal: AbortSignal}) => Promise<void>} */
export async function lobbyPage(main, { signal }) {
  const [first, all] = await Promise.all([rivals(signal), presets(signal)]);
  main.append(html("h1", null, say("play")));
  if (!first?.guests) {
    const why = html("p", { role: "alert" }, say(first ? "refused.403" : "lobby.onlyShows"));
    return main.append(why, html("p", null, link(["games"], `${say("games")} →`)));
  }
  const [mine, brief, alert] = [html("div", { id: "unfinished" }), html("div"), html("p", { role: "alert" })];
  const describe = () => refill(brief, all.filter(({ name }) => name === rules.value()).map(rulesInBrief));
  const rules = picker("rules", say("rules"), "traditional", describe);
  const rival = picker("rival", say("lobby.rival"), "hunter");
  rules.offer(
    all.map(({ name, width, height }) => ({ value: name, title: rulesName(name), note: `${width}×${height}` })),
  );
  rival.offer(rivalOptions(first));
  describe();
  const start = async () => {
    refill(alert);
    goToPlay((await issue(rules.value(), rival.value() === FRIEND ? null : rival.value(), signal)).id);
  };
  const go = askingButton("lobby.start", start, (why) => refill(alert, why), "main");
  main.append(
    mine,
    html(
      "div",
      { class: "columns lobby" },
      html("div", null, rules.element, brief),
      html("div", null, rival.element, html("p", null, go), alert, html("p", { class: "note" }, say("lobby.free"))),
    ),
  );
  await poll(signal, async () => {
    const [challenges, online] = await Promise.all([unfinished(signal), rivals(signal)]);
    refill(
      mine,
      challenges.length > 0 && section(say("lobby.unfinished"), html("ul", null, challenges.map(unfinishedItem))),
    );
    if (online) rival.offer(rivalOptions(online));
  });
}
