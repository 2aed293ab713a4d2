// A run, from its place in the queue to its games.

/** @import { View } from "../kit/preact.js" */
/** @import { Go, Run } from "./types.js" */

import { GameReplay } from "../debugger/replay.js";
import { Printout, dotted } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useRef } from "../kit/preact.js";
import { orNull } from "../requests.js";
import { moment, number, say, term } from "../words.js";
import { Match } from "./match.js";
import { runAfter } from "./requests.js";

/** @typedef {{bot: string, run: Run, files: string[], go: Go}} Props */

/** @type {(run: Run) => boolean} */
const isPending = ({ status }) => status === "waiting" || status === "building";

/** @type {(props: Props) => View} */
function Followed({ run: first, ...shared }) {
  const known = useRef(first);
  /** @param {AbortSignal} signal */
  const next = async (signal) => {
    if (!isPending(known.current)) return known.current;
    const found = await runAfter(shared.bot, known.current, signal).catch(orNull);
    return (known.current = found ?? { ...known.current, status: "cancelled" });
  };
  const [run = first] = useLoad(next, [], (now) => (isPending(now) ? 0 : null));
  const { id, status, ahead, log, games } = run;
  const rival = /^\d+$/.test(run.rival) ? say("run.ownVersion", run.rival) : say("run.against", run.rival);
  const state = status === "waiting" && ahead ? say("run.behind", number(ahead)) : say(`run.${status}`);
  const printout = htm`<${Printout} text=${log} files=${shared.files} go=${shared.go} />`;
  const played = htm`${log && htm`<details open><summary>${say("run.warnings")}</summary>${printout}</details>`}
    ${games > 1 ? htm`<${Match} id=${id} ...${shared} />` : htm`<${GameReplay} game=${`${id}-1`} ...${shared} />`}`;
  return htm`<p class="note">${dotted(rival, term("rules", run.rules), moment(run.at))}</p>
    <p role="status" class=${`run-state ${status}`}>${state}</p>
    ${status === "started" ? played : printout}`;
}

/**
 * The run is null if she has had none, and undefined until that is known.
 * @type {(props: Omit<Props, "run"> & {run?: Run | null}) => View}
 */
export function RunResult({ run, ...rest }) {
  if (run) return htm`<${Followed} key=${run.id} run=${run} ...${rest} />`;
  return run === null && htm`<p class="first-run">${say("run.first")}</p><p class="note">${say("run.what")}</p>`;
}
