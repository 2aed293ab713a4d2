// Unrated matches that an author starts, and their scores.

/** @import { Row } from "./rows.js" */
/** @import { Report, Trial, Version } from "./types.js" */

import { get, path } from "../api.js";
import { html, link, refill, section } from "../dom.js";
import { liveMark } from "../lists.js";
import { presets } from "../play/requests.js";
import { isOver } from "../tournament/results.js";
import { moment, number, say, score, term } from "../words.js";
import { askingForm, field, fields, menu, offer, wholeNumber } from "./forms.js";
import { BUILT_INS } from "./naming.js";
import { startTrial, trialsOf } from "./requests.js";
import { rowsView } from "./rows.js";

const SHOWN = 5;
const [GAMES, MOST_GAMES] = [10, 100];

/** @typedef {Trial & {report: Report}} Played */

/** @type {(trial: Trial) => Row<Played>} */
function trialRow({ id, account, at, version, rival, rules }) {
  const state = html("span");
  const pairing = /^\d+$/.test(rival) ? say("trial.ownPair", version, rival) : say("trial.pair", version, rival);
  const facts = html(
    "div",
    { class: "facts" },
    html("div", null, pairing, " ", state),
    html("div", { class: "note" }, `${term("rules", rules)} · ${moment(at)}`),
  );
  return {
    element: html("li", null, facts, html("div", { class: "tools" }, link(["tournaments", id], say("games")))),
    show({ report }) {
      const own = report.standings.find(({ bot }) => bot === account);
      const status =
        report.status === "running" ? liveMark() : report.status !== "finished" && term("status", report.status);
      refill(state, own && html("b", { class: "score", title: say("record") }, score(own)), " ", status);
    },
  };
}

/** @type {(bot: string, signal: AbortSignal) => Promise<Row<Version[]> & {refresh: () => Promise<void>}>} */
export async function trialsView(bot, signal) {
  const [own, rival, games, left] = [
    menu(),
    menu(),
    wholeNumber(1, MOST_GAMES, GAMES),
    html("span", { class: "note" }),
  ];
  const rules = menu((await presets(signal)).map(({ name }) => [name, term("rules", name)]));
  const rows = rowsView((/** @type {Played} */ trial) => trial.id, trialRow);
  /** @type {Map<string, Report>} */
  const ended = new Map();
  /** @type {string[][][]} */
  let [accepted, others] = [[], []];
  const offerRivals = () => offer(rival, [...BUILT_INS.map((name) => [name, name]), ...accepted, ...others]);
  /** @type {(trial: Trial) => Promise<Played>} */
  const withReport = async (trial) => {
    const report = ended.get(trial.id) ?? (await get(path("tournaments", trial.id), null, signal));
    if (isOver(report)) ended.set(trial.id, report);
    return { ...trial, report };
  };
  const refresh = async () => {
    const found = await trialsOf(bot, signal);
    others = found.rivals.map((name) => [`@${name}`, `@${name}`]);
    offerRivals();
    refill(left, say("trial.left", number(found.left), number(found.an_hour)));
    // One that is stored but has not begun has no report yet.
    const asked = await Promise.allSettled(found.trials.slice(0, SHOWN).map(withReport));
    rows.show(asked.flatMap((one) => (one.status === "fulfilled" ? [one.value] : [])));
  };
  const start = async () => {
    const wanted = { rival: rival.value, version: own.value || null, rules: rules.value, games: games.valueAsNumber };
    await startTrial(bot, wanted, signal);
    await refresh();
  };
  const choices = fields(
    field("trial.own", own),
    field("trial.rival", rival),
    field("rules", rules),
    field("trial.games", games),
  );
  const form = askingForm("trial.start", start, [html("p", { class: "note" }, say("trial.what")), choices], left);
  const element = Object.assign(section(say("trial.all"), form, rows.element), { id: "trials", hidden: true });
  return {
    element,
    refresh,
    show(versions) {
      accepted = versions
        .filter(({ status }) => status === "accepted")
        .map((one) => [String(one.number), say("version.number", one.number)]);
      element.hidden = accepted.length === 0;
      offer(own, [["", say("trial.chosen")], ...accepted]);
      offerRivals();
    },
  };
}
