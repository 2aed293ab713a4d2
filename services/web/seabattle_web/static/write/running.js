// Asking for a run of the draft.

/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Work } from "../my-bot/work.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Run } from "./types.js" */

import { presets } from "../choices.js";
import { Action, Form, valuesOf } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm, useLayoutEffect, useState } from "../kit/preact.js";
import { MatchFields } from "../my-bot/trials.js";
import { number, say } from "../words.js";
import { isStale } from "./draft.js";
import { runsOf, startRun } from "./requests.js";

/** @typedef {{rival: string, rules: string, games: number, again?: string}} Wanted */

const MANY_GAMES = 100;
// Until so few are left of the hour's runs, their number would only distract her.
const FEW_LEFT = 20;
const RIVALS_MS = 60_000;

/**
 * Gives what may be run, the run that is shown, and the function that starts another. At first the latest is shown.
 * @param {Draft} draft
 */
export function useRuns(draft) {
  const [shown, show] = useState(/** @type {Run | null | undefined} */ (undefined));
  const [found, reload] = useLoad(
    (signal) => runsOf(draft.bot, signal),
    [],
    () => RIVALS_MS,
  );
  useLayoutEffect(() => found && show((now) => (now === undefined ? (found.runs[0] ?? null) : now)), [found]);
  /** @param {Wanted} wanted */
  const start = async (wanted) => {
    const ask = async () => startRun(draft.bot, { ...wanted, revision: await draft.saved() });
    // A run does no harm, so it takes in a change that she has not seen yet.
    show(await ask().catch((error) => (isStale(error) ? draft.sync().then(ask) : Promise.reject(error))));
    reload();
  };
  return { found, shown, start };
}

/** @type {(props: {work: Work, runs: ReturnType<typeof useRuns>, started: () => void, beside: View}) => View} */
export function RunForm({ work, runs: { found, shown, start }, started, beside }) {
  const [known] = useLoad(presets);
  const form = () => /** @type {HTMLFormElement} */ (document.getElementById("run-form"));
  const isReady = Boolean(found && known);
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const run = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) form()?.requestSubmit();
    };
    addEventListener("keydown", run, true);
    return () => removeEventListener("keydown", run, true);
  }, []);
  // She goes on with the rival and the rules that she last chose.
  useLayoutEffect(() => {
    if (!isReady || !found?.runs[0]) return;
    for (const name of /** @type {const} */ (["rival", "rules"]))
      for (const option of form()[name].options) if (option.value === found.runs[0][name]) option.selected = true;
  }, [isReady]);
  if (!found || !known) return null;

  /** @type {(games: number, chosen: Values) => Promise<void>} */
  const play = (games, { rival, rules }) => start({ rival, rules, games }).then(started);
  const again = async () =>
    shown && start({ rival: shown.rival, rules: shown.rules, games: shown.games, again: shown.id }).then(started);
  const buttons = htm`<${Action} label=${say("run.again")} title=${say("run.againIs")} act=${again}
      ...${!shown && { "aria-disabled": true }} />
    <${Action} label=${say("run.many", MANY_GAMES)} act=${() => play(MANY_GAMES, valuesOf(form()))} />
    ${beside}`;
  const left = found.left <= FEW_LEFT && say("trial.left", number(found.left), number(found.an_hour));
  return htm`<${Form} id="run-form" label=${say("run.go")} act=${play.bind(null, 1)} beside=${buttons}>
    <div class="fields">
      <${MatchFields} versions=${work.versions} accounts=${found.rivals} known=${known} assignment=${work.present} />
      ${work.choice}
      ${left && htm`<span class="note">${say("run.left", left)}</span>`}
    </div>
  <//>`;
}
