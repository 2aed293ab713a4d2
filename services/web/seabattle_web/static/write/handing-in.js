// Handing the draft in, its verdict, and the place that it then takes.

/** @import { View } from "../kit/preact.js" */
/** @import { Opened } from "../my-bot/frame.js" */
/** @import { Work } from "../my-bot/work.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Go } from "./types.js" */

import { isPlain } from "../contest/naming.js";
import { Link } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import { Places } from "../ladder/places.js";
import { Assignments } from "../my-bot/coursework.js";
import { Latest } from "../my-bot/latest.js";
import { Standing } from "../my-bot/standing.js";
import { say } from "../words.js";
import { handInDraft } from "./requests.js";

/**
 * It is the draft as she sees it now, or none: a change that comes meanwhile makes the arena refuse.
 * @type {(draft: Draft, work: Work) => Promise<unknown>}
 */
export async function handIn(draft, { handingIn, sent }) {
  const revision = await draft.saved();
  return handingIn((purpose) => handInDraft(draft.bot, revision, purpose).then(sent));
}

/** @type {(props: {opened: Opened, work: Work, goIn: (version: string) => Go}) => View} */
export function Verdict({ opened: { account, session, offer }, work, goIn }) {
  const { bot, versions, desk, deadline, present, repeat, coursework } = work;
  const latest = htm`<${Latest} bot=${bot} versions=${versions} latest=${work.latest} repeat=${repeat}
    assignment=${present} goIn=${goIn}>
    <${Places} account=${bot} contest=${desk.contest} />
  <//>`;
  const hasLadder = Object.keys(offer?.ladders ?? {}).length > 0;
  return htm`<p class="deadline">${deadline}</p>
    ${versions.length > 0 ? latest : (desk.open || work.byStaff) && htm`<p>${say("write.handInIs")}</p>`}
    ${!isPlain(coursework) && htm`<${Assignments} coursework=${coursework} person=${session.person ?? account} />`}
    <p class="actions">
      <${Link} to=${["my-bot", account]}>${say("write.allVersions")}<//>
      ${hasLadder && htm`<${Link} to=${["ladders"]}>${say("ladders")}<//>`}
    </p>
    <${Standing} bot=${account} session=${session} coursework=${coursework} />`;
}
