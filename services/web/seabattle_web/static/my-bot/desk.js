// All that an author sees of one account, kept up to date.

/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */
/** @import { Coursework, Desk as Due, Version } from "./types.js" */

import { POLL_MS } from "../api.js";
import { isPlain, titleOf } from "../contest/naming.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm, useLayoutEffect, useRef, useState } from "../kit/preact.js";
import { Places } from "../ladder/places.js";
import { say } from "../words.js";
import { Challenges } from "./challenges.js";
import { Assignments } from "./coursework.js";
import { deskInWords } from "./deadline.js";
import { Games } from "./games.js";
import { Latest, repeatOf } from "./latest.js";
import { courseworkOf, versionsOf } from "./requests.js";
import { Sending } from "./sending.js";
import { useHandingIn } from "./staff.js";
import { Standing } from "./standing.js";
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
 * `isDue` is told which assignment she is at, and `isIn` which team.
 * @type {(props: {account: string, session: Session, isDue: (desk: Due | null) => void,
 *   isIn: (team: string | null) => void}) => View}
 */
export function Desk({ account, session, isDue, isIn }) {
  // For the staff, the versions beside a member's grades are those of whichever account takes her hand-ins.
  const [[shown, show], byStaff, hasBegun] = [useState(account), !session.person, useRef(false)];
  const load = async (/** @type {AbortSignal} */ signal) => ({ bot: shown, ...(await versionsOf(shown, signal)) });
  const [found, reload] = useLoad(load, [shown], restMs);
  // A whole class has this screen open at a deadline, so it is asked for when there is cause to.
  const news = JSON.stringify([found?.desk, found?.versions.map(({ status, chosen }) => [status, chosen])]);
  const [coursework] = useLoad(async (signal) => found && courseworkOf(account, signal), [news], courseworkRestMs);
  const [[repeat, setRepeat], known] = [useState({ number: 0, newest: 0 }), useRef(/** @type {Version[]} */ ([]))];
  const [choice, handingIn, taker] = useHandingIn(account, coursework, byStaff);
  useLayoutEffect(() => show(taker), [taker]);
  useLayoutEffect(() => isDue(found?.desk ?? null), [found?.desk.assignment]);
  useLayoutEffect(() => coursework && isIn(coursework.team?.name ?? null), [coursework]);
  if (!found || !coursework || !(hasBegun.current ||= found.bot === taker)) return null;
  const { bot, versions, desk } = found;
  const standing = htm`<${Standing} bot=${account} session=${session} coursework=${coursework} />`;
  /** @param {Version[]} some */
  const listed = (some) => htm`<${Versions} bot=${bot} versions=${some} handingIn=${handingIn} changed=${reload} />`;
  const games = htm`<${Games} key=${bot} bot=${bot} />`;
  // While she is in a team, her own account takes nothing new, and none of its versions plays.
  if (!byStaff && coursework.team && coursework.team.name !== account) {
    const idle = versions.map((one) => ({ ...one, chosen: false, stays_off: [] }));
    return htm`<div class="closed">${standing}<div class="columns">${listed(idle)}${games}</div></div>`;
  }

  known.current = versions;
  const sent = (/** @type {Version} */ version) => {
    setRepeat(repeatOf(version, known.current));
    return reload();
  };
  const [isClosed, hasAssignments] = [!desk.open && !byStaff, !isPlain(coursework)];
  const present = coursework.assignments.find(({ name }) => name === coursework.present);
  const deadline = [
    hasAssignments && present && htm`<b>${titleOf(present)}.</b>${" "}`,
    (hasAssignments || desk.deadline !== null || !desk.open) && deskInWords(desk),
    !desk.open && byStaff && ` ${say("desk.forHer")}`,
  ];
  const handIn = htm`${choice}
    <${Sending} bot=${bot} handingIn=${handingIn} sent=${sent} />
    ${
      versions.length > 0 &&
      htm`<${Latest} bot=${bot} versions=${versions} latest=${found.latest} repeat=${repeat} assignment=${present} />`
    }
    ${versions.length === 0 && !isClosed && htm`<${FirstSteps} />`}`;
  const work = htm`<${Trials} key=${bot} bot=${bot} versions=${versions} assignment=${present} />
    ${listed(versions)}
    ${versions.some(({ chosen }) => chosen) && htm`<${Challenges} bot=${bot} />`}`;
  const assignments = htm`<${Assignments} coursework=${coursework} person=${session.person ?? account} />`;
  return htm`<div class=${isClosed ? "closed" : undefined}>
    ${standing}
    <p class="deadline" role="status">${deadline}</p>
    <${Places} account=${bot} contest=${desk.contest} />
    ${
      hasAssignments
        ? htm`<div class="coursework"><div>${handIn}</div>${assignments}<div>${work}${games}</div></div>`
        : htm`<div class="columns"><div>${handIn}${games}</div><div>${work}</div></div>`
    }
  </div>`;
}
