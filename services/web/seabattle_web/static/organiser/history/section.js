// The contest's acts, newest first: who did what, and why.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */

import { Select } from "../../kit/fields.js";
import { Button } from "../../kit/forms.js";
import { Rows, Section } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { say } from "../../words.js";
import { AssignmentTabs, chosenAssignment } from "../assignments.js";
import { accountOptions, peopleOptions } from "../marks.js";
import { actsOf, classList, tournaments } from "../requests.js";
import { namesOf } from "./acts.js";
import { ActRow } from "./row.js";

// The arena replays the whole stream to answer, so it is asked seldom.
const [PAGE, REST_MS] = [50, 10_000];

/** @type {(props: {contest: Contest}) => View} */
export default function History({ contest }) {
  const [[name, setName], [most, setMost]] = [useState(""), useState(PAGE)];
  const [[all], [known]] = [
    useLoad(
      (signal) => actsOf(name, signal),
      [name],
      () => REST_MS,
    ),
    useLoad((signal) => Promise.all([classList(signal), tournaments(signal)])),
  ];
  if (!known) return null;
  const [[listed], names] = [known, namesOf(...known)];
  const assignment = chosenAssignment(contest);
  const acts = all?.filter((one) => !assignment || one.assignment === assignment).reverse();
  const earlier = htm`<p><${Button} label=${say("act.earlier")} onClick=${() => setMost(2 * most)} /></p>`;
  const people = [...accountOptions(listed), ...peopleOptions(listed.removed)];
  return htm`<${AssignmentTabs} section="history" contest=${contest} current=${assignment} orAll />
    <${Section} id="history" title=${say("organiser.history")}>
      <p class="note">${say("act.about")}</p>
      <div class="fields">
        <${Select} label=${say("class.whose")} options=${[["", say("act.everybody")], ...people]}
          onInput=${(/** @type {any} */ event) => setName(event.target.value)} />
      </div>
      <${Rows}>${acts?.slice(0, most).map((act) => htm`<${ActRow} key=${act.seq} act=${act} names=${names} />`)}<//>
      ${acts && acts.length > most && earlier}
    <//>`;
}
