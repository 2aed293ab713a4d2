// The contest's acts, newest first: who did what, and why.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Act } from "../types.js" */

import { Select } from "../../kit/fields.js";
import { Button } from "../../kit/forms.js";
import { Row, Rows, Section, dotted } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { fullMoment } from "../../kit/moments.js";
import { htm, useState } from "../../kit/preact.js";
import { say, term } from "../../words.js";
import { AssignmentTabs, chosenAssignment } from "../assignments.js";
import { sectionAddress } from "../chosen.js";
import { peopleOptions } from "../marks.js";
import { actsOf, classList } from "../requests.js";
import { actInWords, pointsOfEach } from "./acts.js";

// The arena replays the whole stream to answer, so it is asked seldom.
const [PAGE, REST_MS] = [50, 10_000];

/** @type {(props: {act: Act}) => View} */
function ActRow({ act }) {
  const [[what, more], { seq, at, by, ruling, reason, taken_back: had }] = [actInWords(act), act];
  const hadPoints = Object.keys(had).length > 0;
  const facts = htm`${ruling && htm`<b class="ruling">${say("act.ruling")}</b>${" "}`}${what}
    ${more && htm`<div class="note">${more}</div>`}
    ${hadPoints && htm`<div>${say("act.takenBack", pointsOfEach(had))}</div>`}
    ${reason && htm`<div>${say("act.reason", reason)}</div>`}`;
  const before = htm`<a href=${sectionAddress("gradebook", { as_of: seq - 1 })}>${say("act.gradesBefore")}</a>`;
  return htm`<${Row} facts=${facts} note=${dotted(say("act.number", seq), fullMoment(at), term("by", by))}>
    ${hadPoints && before}
  <//>`;
}

/** @type {(props: {contest: Contest}) => View} */
export default function History({ contest }) {
  const [[name, setName], [most, setMost]] = [useState(""), useState(PAGE)];
  const [[all], [listed]] = [
    useLoad(
      (signal) => actsOf(name, signal),
      [name],
      () => REST_MS,
    ),
    useLoad(classList),
  ];
  const assignment = chosenAssignment(contest);
  const acts = all?.filter((one) => !assignment || one.assignment === assignment).reverse();
  const earlier = htm`<p><${Button} label=${say("act.earlier")} onClick=${() => setMost(2 * most)} /></p>`;
  const people = peopleOptions([...(listed?.students ?? []), ...(listed?.removed ?? [])]);
  return htm`<${AssignmentTabs} section="history" contest=${contest} current=${assignment} orAll />
    <${Section} id="history" title=${say("organiser.history")}>
      <p class="note">${say("act.about")}</p>
      <div class="fields">
        <${Select} label=${say("time.student")} options=${[["", say("act.everybody")], ...people]}
          onInput=${(/** @type {any} */ event) => setName(event.target.value)} />
      </div>
      <${Rows}>${acts?.slice(0, most).map((act) => htm`<${ActRow} key=${act.seq} act=${act} />`)}<//>
      ${acts && acts.length > most && earlier}
    <//>`;
}
