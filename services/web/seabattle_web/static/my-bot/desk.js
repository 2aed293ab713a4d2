// All that an author sees of one account, kept up to date.

/** @import { View } from "../kit/preact.js" */
/** @import { Opened } from "./frame.js" */
/** @import { Version } from "./types.js" */

import { isPlain } from "../contest/naming.js";
import { Link, Section } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import { Places } from "../ladder/places.js";
import { say } from "../words.js";
import { Challenges } from "./challenges.js";
import { Assignments } from "./coursework.js";
import { Games } from "./games.js";
import { Latest } from "./latest.js";
import { Sending } from "./sending.js";
import { Standing } from "./standing.js";
import { Trials } from "./trials.js";
import { Versions } from "./versions.js";
import { useWork } from "./work.js";

/** @type {(props: {bot: string}) => View} */
const FirstSteps = ({ bot }) => htm`<${Section} title=${say("start.title")}>
  <p>${say("start.here")}</p>
  <p><${Link} class="button main" to=${["write", bot]}>${say("start.write")} →<//></p>
  <details>
    <summary>${say("start.shell")}</summary>
    <p>${say("start.starter")}</p>
    <pre class="printout">seabattle bot new mybot --lang python</pre>
    <p class="note">${say("start.languages")}</p>
    <p>${say("start.then")}</p>
  </details>
<//>`;

/** @type {(opened: Opened) => View} */
export function Desk(opened) {
  const [{ account, session }, found] = [opened, useWork(opened)];
  if (!found) return null;
  const { bot, versions, desk, coursework, present, deadline, byStaff } = found;
  const { choice, handingIn, repeat, sent, reload } = found;
  const standing = htm`<${Standing} bot=${account} session=${session} coursework=${coursework} />`;
  /** @param {Version[]} some */
  const listed = (some) => htm`<${Versions} bot=${bot} versions=${some} handingIn=${handingIn} changed=${reload} />`;
  const games = htm`<${Games} key=${bot} bot=${bot} />`;
  // While she is in a team, her own account takes nothing new, and none of its versions plays.
  if (!byStaff && coursework.team && coursework.team.name !== account) {
    const idle = versions.map((one) => ({ ...one, chosen: false, stays_off: [] }));
    return htm`<div class="closed">${standing}<div class="columns">${listed(idle)}${games}</div></div>`;
  }

  const [isClosed, hasAssignments] = [!desk.open && !byStaff, !isPlain(coursework)];
  const handIn = htm`${choice}
    ${versions.length === 0 && !isClosed && htm`<${FirstSteps} bot=${bot} />`}
    <${Sending} bot=${bot} handingIn=${handingIn} sent=${sent} />
    ${
      versions.length > 0 &&
      htm`<${Latest} bot=${bot} versions=${versions} latest=${found.latest} repeat=${repeat} assignment=${present} />`
    }`;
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
