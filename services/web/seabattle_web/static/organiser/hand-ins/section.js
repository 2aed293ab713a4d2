// One assignment's deadline, everyone's code, and the hand-ins that are identical.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Namer } from "../marks.js" */
/** @import { Copy } from "../types.js" */

import { Link, Section, Table } from "../../kit/lists.js";
import { usePoll } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { moment, number, say } from "../../words.js";
import { AssignmentTabs, chosenAssignment } from "../assignments.js";
import { namerOf } from "../marks.js";
import { classList, codeUrl } from "../requests.js";
import { Deadline, Extensions } from "./deadline.js";
import "./phrases.js";

/** @type {(copies: Copy[], who: Namer) => View} */
const copiesTable = (copies, who) => htm`<${Table}
  headings=${[say("account.name"), `>${say("identical.version")}`, say("identical.at"), ""]}
  rows=${copies.map((one) => [
    htm`<${Link} to=${["my-bot", one.bot]}>${who(one.bot)}<//>`,
    one.number,
    moment(one.at),
    one.counts && say("identical.counts"),
  ])}
/>`;

/** @type {(props: {contest: Contest}) => View} */
export default function HandIns({ contest }) {
  // It stays the same when it closes, or her next press would be for another.
  const [assignment] = useState(chosenAssignment(contest) ?? contest.present);
  const [listed, reload] = usePoll((signal) => classList(signal, { assignment }));
  if (!listed) return null;
  const [{ students, teams, identical }, who] = [listed, namerOf(listed)];
  const handIns = [...new Map(students.map((one) => [one.player, one.hand_in])).values()];
  const accepted = handIns.filter((one) => one?.status === "accepted").length;
  const none = handIns.filter((one) => !one).length;
  const copies = identical.map((group) => copiesTable(group, who));
  // The zip is a link, so that the browser writes it to disk as it comes.
  return htm`<${AssignmentTabs} section="hand-ins" contest=${contest} current=${assignment} />
  <div class="columns">
    <div id="desk"><${Deadline} ...${listed} changed=${reload} /><${Extensions} ...${listed} changed=${reload} /></div>
    <div>
      <${Section} title=${say("code.title")}>
        <p>${say("code.tally", number(accepted), number(handIns.length - accepted - none), number(none))}</p>
        <a href=${codeUrl(assignment)} download="hand-ins.zip" class="button main">${say("code.download")}</a>
        <p class="note">${say("code.what")} ${teams.length > 0 && say("code.teams")}</p>
      <//>
      <${Section} title=${say("identical.title")}>
        <p class="note">${say("identical.what")}</p>
        <div id="identical">
          ${copies.length > 0 ? copies : htm`<p>${say("identical.none")}</p>`}
        </div>
      <//>
    </div>
  </div>`;
}
