// What `seabattle doctor` finds: on the arena's machine, and on each worker's.

/** @import { View } from "../../kit/preact.js" */
/** @import { Checkup, Finding, WorkerCheckup } from "./checkup.js" */

import { Action, Tools } from "../../kit/forms.js";
import { Section } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm } from "../../kit/preact.js";
import { moment, number, say } from "../../words.js";
import { askForCheckup, checkup, troublesIn, wordsOf, worstFirst } from "./checkup.js";
import "./phrases.js";

const [TRYING_MS, REST_MS] = [1000, 10_000];

/** @type {(props: {findings: Finding[]}) => View} */
function Findings({ findings }) {
  const rows = worstFirst(findings).map((one) => {
    const [text, cure] = wordsOf(one);
    return htm`<li class=${["warning", "failure"].includes(one.level) ? one.level : null}>
      <p><b>${say(`doctor.${one.level}`)}</b> ${text}</p>
      ${one.cure && htm`<p class="cure">${cure}</p>`}
    </li>`;
  });
  return htm`<ul class="findings">${rows}</ul>`;
}

/** @type {(props: WorkerCheckup) => View} */
const Worker = ({ name, host, findings, tried_at }) =>
  htm`<h3>${host ? say("doctor.worker", host) : say("doctor.starting")}</h3>
    <p class="note">${name}${tried_at && ` · ${say("doctor.tried", moment(tried_at))}`}</p>
    <${Findings} findings=${findings} />`;

/** @type {(found: Checkup) => string} */
function verdictOf(found) {
  if (found.is_trying) return say("doctor.trying");
  if (!found.works) return say("doctor.cannot");
  const { length } = troublesIn(found);
  return length ? say("doctor.warnings", number(length)) : say("doctor.works");
}

/** @type {() => View} */
function Report() {
  const [found, reload] = useLoad(checkup, [], ({ is_trying }) => (is_trying ? TRYING_MS : REST_MS));
  if (!found) return htm`<p>${say("doctor.looking")}</p>`;
  return htm`<p role="status" class=${found.works ? null : "doubtful"}><b>${verdictOf(found)}</b></p>
    <${Tools}><${Action} label=${say("doctor.again")} act=${() => askForCheckup().then(reload)} /><//>
    <h3>${say("doctor.arena")}</h3>
    <${Findings} findings=${found.findings} />
    ${found.workers.map((worker) => htm`<${Worker} key=${worker.name} ...${worker} />`)}`;
}

/** @type {(props: {isOrganiser: boolean}) => View} */
export default function Doctor({ isOrganiser }) {
  return htm`<${Section} id="doctor" title=${say("organiser.doctor")}>
    <p class="note">${say("doctor.about")} <code>seabattle doctor</code></p>
    ${isOrganiser ? htm`<${Report} />` : htm`<p>${say("doctor.organisers")}</p>`}
  <//>`;
}
