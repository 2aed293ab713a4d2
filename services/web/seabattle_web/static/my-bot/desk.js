// All that an author sees of one account, kept up to date.

/** @import { View } from "../kit/preact.js" */
/** @import { Version } from "./types.js" */

import { POLL_MS } from "../api.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useRef, useState } from "../kit/preact.js";
import { Places } from "../ladder/places.js";
import { say } from "../words.js";
import { deskInWords } from "./deadline.js";
import { Games } from "./games.js";
import { Latest, repeatOf } from "./latest.js";
import { versionsOf } from "./requests.js";
import { Sending } from "./sending.js";
import { Trials } from "./trials.js";
import { Versions } from "./versions.js";

const BUILD_POLL_MS = 400;

const FirstSteps = () => htm`<${Section} title=${say("start.title")}>
  <p>${say("start.starter")}</p>
  <pre class="printout">seabattle bot new mybot --lang python</pre>
  <p class="note">${say("start.languages")}</p>
  <p>${say("start.then")}</p>
<//>`;

/** @type {(found: {versions: Version[]}) => number} */
const restMs = ({ versions }) =>
  versions.some(({ status }) => status === "waiting" || status === "building") ? BUILD_POLL_MS : POLL_MS;

/** @type {(props: {bot: string, byOrganiser: boolean}) => View} */
export function Desk({ bot, byOrganiser }) {
  const [found, reload] = useLoad((signal) => versionsOf(bot, signal), [bot], restMs);
  const [[repeat, setRepeat], known] = [useState({ number: 0, newest: 0 }), useRef(/** @type {Version[]} */ ([]))];
  if (!found) return null;
  const { versions, desk } = found;
  known.current = versions;
  const sent = (/** @type {Version} */ version) => {
    setRepeat(repeatOf(version, known.current));
    return reload();
  };
  const isClosed = !desk.open && !byOrganiser;
  const deadline = [desk.deadline !== null && deskInWords(desk), !desk.open && byOrganiser && ` ${say("desk.forHer")}`];
  return htm`<div class=${isClosed ? "closed" : undefined}>
    <p class="deadline" role="status">${deadline}</p>
    <${Places} account=${bot} />
    <div class="columns">
      <div>
        <${Sending} bot=${bot} sent=${sent} />
        ${versions.length > 0 && htm`<${Latest} bot=${bot} versions=${versions} repeat=${repeat} />`}
        ${versions.length === 0 && !isClosed && htm`<${FirstSteps} />`}
        <${Games} bot=${bot} />
      </div>
      <div>
        <${Trials} bot=${bot} versions=${versions} />
        <${Versions} bot=${bot} versions=${versions} changed=${reload} />
      </div>
    </div>
  </div>`;
}
