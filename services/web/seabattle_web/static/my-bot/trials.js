// Unrated matches that an author starts, and their scores.

/** @import { Rules } from "../contest/types.js" */
/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { OwnAssignment, Report, Trial, Version } from "./types.js" */

import { get, path } from "../api.js";
import { presets } from "../choices.js";
import { rulesName } from "../contest/naming.js";
import { gamesAddress } from "../debugger/addresses.js";
import { NumberField, Select } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { Link, Row, Rows, Section, dotted } from "../kit/lists.js";
import { useLoad, usePoll } from "../kit/loading.js";
import { htm, useRef } from "../kit/preact.js";
import { isOver } from "../tournament/results.js";
import { moment, number, say, score, term } from "../words.js";
import { BUILT_INS } from "./naming.js";
import { startTrial, trialsOf } from "./requests.js";

const SHOWN = 5;
const [GAMES, MOST_GAMES] = [10, 100];

/** @type {(props: Trial & {report: Report}) => View} */
function TrialRow({ id, account, at, version, rival, rules, report: { status, standings } }) {
  const own = standings.find(({ bot }) => bot === account);
  const pairing = say(/^\d+$/.test(rival) ? "trial.ownPair" : "trial.pair", version, rival);
  const result = own && htm`<b class="score" title=${say("record")}>${score(own)}</b>`;
  const live = status === "running" && htm`<span class="live">${say("live")}</span>`;
  return htm`<${Row}
    facts=${htm`${pairing} ${result} ${live || (status !== "finished" && term("status", status))}`}
    note=${dotted(term("rules", rules), moment(at))}
  >
    <${Link} to=${["tournaments", id]}>${say("games")}<//>
    <a href=${gamesAddress(account, { tournament: id })}>${say("debug")}</a>
  <//>`;
}

/** @type {(versions: Version[]) => string[][]} */
const acceptedOf = (versions) =>
  versions
    .filter(({ status }) => status === "accepted")
    .map((one) => [String(one.number), say("version.number", one.number)]);

/**
 * The choice of a rival, among the built-ins, her `versions` and other `accounts`, and of the rules.
 * @type {(props: {versions: Version[], accounts: string[], known: Rules[], assignment?: OwnAssignment}) => View}
 */
export function MatchFields({ versions, accounts, known, assignment }) {
  const others = accounts.map((name) => [`@${name}`, `@${name}`]);
  const rivals = [...BUILT_INS.map((name) => [name, name]), ...acceptedOf(versions), ...others];
  // The assignment's own rules come first.
  const names = new Set([...(assignment?.rules ?? []), ...known].map(rulesName));
  return htm`<${Select} label=${say("trial.rival")} name="rival" options=${rivals} />
    <${Select} label=${say("rules")} name="rules" options=${[...names].map((name) => [name, term("rules", name)])} />`;
}

/** @type {(props: {bot: string, versions: Version[], assignment?: OwnAssignment}) => View} */
export function Trials({ bot, versions, assignment }) {
  const ended = useRef(/** @type {Map<string, Report>} */ (new Map())).current;
  const load = async (/** @type {AbortSignal} */ signal) => {
    const all = await trialsOf(bot, signal);
    const withReport = async (/** @type {Trial} */ trial) => {
      const report = ended.get(trial.id) ?? (await get(path("tournaments", trial.id), null, signal));
      if (isOver(report)) ended.set(trial.id, report);
      return { ...trial, report };
    };
    // One that is stored but has not begun has no report yet.
    const asked = await Promise.allSettled(all.trials.slice(0, SHOWN).map(withReport));
    return { ...all, trials: asked.flatMap((one) => (one.status === "fulfilled" ? [one.value] : [])) };
  };
  const [[found, reload], [known]] = [usePoll(load, [bot]), useLoad(presets)];
  const accepted = acceptedOf(versions);
  if (!found || !known || accepted.length === 0) return null;

  const start = (/** @type {Values} */ { rival, version, rules, games }) =>
    startTrial(bot, { rival, version: version || null, rules, games: Number(games) }).then(reload);
  const left = htm`<span class="note">${say("trial.left", number(found.left), number(found.an_hour))}</span>`;
  return htm`<${Section} id="trials" title=${say("trial.all")}>
    <${Form} label=${say("trial.start")} act=${start} beside=${left}>
      <p class="note">${say("trial.what")}</p>
      <div class="fields">
        <${Select} label=${say("trial.own")} name="version" options=${[["", say("trial.chosen")], ...accepted]} />
        <${MatchFields} versions=${versions} accounts=${found.rivals} known=${known} assignment=${assignment} />
        <${NumberField} label=${say("trial.games")} name="games" max=${MOST_GAMES} defaultValue=${GAMES} />
      </div>
    <//>
    <${Rows}>${found.trials.map((trial) => htm`<${TrialRow} key=${trial.id} ...${trial} />`)}<//>
  <//>`;
}
