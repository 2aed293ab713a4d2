// All that an author sees of one account, kept up to date.

/** @import { View } from "../kit/preact.js" */
/** @import { Coursework, Desk as Due, Version } from "./types.js" */

import { POLL_MS } from "../api.js";
import { isPlain, titleOf } from "../contest/naming.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useLayoutEffect, useRef, useState } from "../kit/preact.js";
import { Places } from "../ladder/places.js";
import { say } from "../words.js";
import { Assignments } from "./coursework.js";
import { deskInWords } from "./deadline.js";
import { Games } from "./games.js";
import { Latest, repeatOf } from "./latest.js";
import { courseworkOf, versionsOf } from "./requests.js";
import { Sending } from "./sending.js";
import { useHandingIn } from "./staff.js";
import { Trials } from "./trials.js";
import { Versions } from "./versions.js";

const [BUILD_POLL_MS, QUIET_POLL_MS] = [400, 10_000];

const FirstSteps = () => htm`<${Section} title=${say("start.title")}>
  <p>${say("start.starter")}</p>
  <pre class="printout">seabattle bot new mybot --lang python</pre>
  <p class="note">${say("start.languages")}</p>
  <p>${say("start.then")}</p>
<//>`;

/** @type {(found: {versions: Version[]}) => number} */
const restMs = ({ versions }) =>
  versions.some(({ status }) => status === "waiting" || status === "building") ? BUILD_POLL_MS : POLL_MS;

/** @type {(coursework?: Coursework) => number} */
const courseworkRestMs = (coursework) =>
  coursework?.assignments.some(({ previewing, status }) => previewing || status === "grading")
    ? POLL_MS
    : QUIET_POLL_MS;

/**
 * `isDue` is told which assignment she is at.
 * @type {(props: {bot: string, byOrganiser: boolean, isDue: (desk: Due | null) => void}) => View}
 */
export function Desk({ bot, byOrganiser, isDue }) {
  const [found, reload] = useLoad((signal) => versionsOf(bot, signal), [bot], restMs);
  // A whole class has this screen open at a deadline, so it is asked for when there is cause to.
  const news = JSON.stringify([found?.desk, found?.versions.map(({ status, chosen }) => [status, chosen])]);
  const [coursework] = useLoad(async (signal) => found && courseworkOf(bot, signal), [bot, news], courseworkRestMs);
  const [[repeat, setRepeat], known] = [useState({ number: 0, newest: 0 }), useRef(/** @type {Version[]} */ ([]))];
  const [choice, handingIn] = useHandingIn(bot, coursework, byOrganiser);
  useLayoutEffect(() => isDue(found?.desk ?? null), [found?.desk.assignment]);
  if (!found || !coursework) return null;
  const { versions, desk } = found;
  known.current = versions;
  const sent = (/** @type {Version} */ version) => {
    setRepeat(repeatOf(version, known.current));
    return reload();
  };
  const [isClosed, hasAssignments] = [!desk.open && !byOrganiser, !isPlain(coursework)];
  const present = coursework.assignments.find(({ name }) => name === coursework.present);
  const deadline = [
    hasAssignments && present && htm`<b>${titleOf(present)}.</b>${" "}`,
    (hasAssignments || desk.deadline !== null || !desk.open) && deskInWords(desk),
    !desk.open && byOrganiser && ` ${say("desk.forHer")}`,
  ];
  const handIn = htm`${choice}
    <${Sending} bot=${bot} handingIn=${handingIn} sent=${sent} />
    ${versions.length > 0 && htm`<${Latest} bot=${bot} versions=${versions} repeat=${repeat} assignment=${present} />`}
    ${versions.length === 0 && !isClosed && htm`<${FirstSteps} />`}`;
  const games = htm`<${Games} bot=${bot} />`;
  const work = htm`<${Trials} bot=${bot} versions=${versions} assignment=${present} />
    <${Versions} bot=${bot} versions=${versions} handingIn=${handingIn} changed=${reload} />`;
  const assignments = htm`<${Assignments} coursework=${coursework} bot=${bot} />`;
  return htm`<div class=${isClosed ? "closed" : undefined}>
    <p class="deadline" role="status">${deadline}</p>
    <${Places} account=${bot} contest=${desk.contest} />
    ${
      hasAssignments
        ? htm`<div class="coursework"><div>${handIn}</div>${assignments}<div>${work}${games}</div></div>`
        : htm`<div class="columns"><div>${handIn}${games}</div><div>${work}</div></div>`
    }
  </div>`;
}
