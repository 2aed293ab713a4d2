// One pair side by side, with a way through its matching passages, and a ruling for each side of this contest.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Namer } from "../marks.js" */
/** @import { Which } from "./requests.js" */
/** @import { Side, SideBySide } from "./types.js" */

import { titleOf } from "../../contest/naming.js";
import { Button, Tools } from "../../kit/forms.js";
import { Section, dotted } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { fullMoment } from "../../kit/moments.js";
import { htm, useState } from "../../kit/preact.js";
import { number, say } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { Disqualify } from "../jury/acts.js";
import { Listing } from "./listing.js";
import { nameOf, namesOf, shareOf, whoWasFirst } from "./naming.js";
import "./phrases.js";
import { sideBySide } from "./requests.js";

/** @typedef {{contest: Contest, assignment: string | null, who: Namer, changed: () => Promise<void>}} Jury */

/** @type {(props: {current: number, count: number, go: (place: number) => void}) => View} */
const Steps = ({ current, count, go }) => htm`<div class="steps tools">
  <${Button} label="←" aria-label=${say("similar.previous")} onClick=${() => go((current + count - 1) % count)} />
  <span role="status">${say("similar.passage", number(current + 1), number(count))}</span>
  <${Button} label="→" aria-label=${say("similar.next")} onClick=${() => go((current + 1) % count)} />
</div>`;

/** @type {(side: Side, contest: Contest) => string} */
function factsOf(side, contest) {
  const isNamed = side.contest === contest.name && contest.assignments.length > 1;
  const countsFor = contest.assignments.filter(({ name }) => isNamed && side.assignments.includes(name));
  return dotted(
    side.number && say("similar.version", side.number),
    side.at && fullMoment(side.at),
    countsFor.map(titleOf).join(", "),
  );
}

/** @type {(props: Jury & SideBySide) => View} */
function Sides({ pair, code, contest, assignment, who, changed }) {
  const [current, go] = useState(0);
  const sides = pair.sides.map((side, place) => {
    // A reason outlasts an erasure, so it has no real name.
    const [name, other] = [nameOf(side, contest.name, who), nameOf(pair.sides[1 - place], contest.name, String)];
    const ruling = htm`<${Tools} of=${name}>
      <${Disqualify} contest=${contest} name=${side.bot} assignments=${assignment ? [assignment] : side.assignments}
        reason=${say("similar.reason", other, shareOf(pair.share))} changed=${changed} />
    <//>`;
    const listing = htm`<${Listing} code=${code[place]} current=${current} label=${say("similar.codeOf", name)} />`;
    return htm`<div class="side">
      <div class="whose">
        <div><h3>${name}</h3><p class="note">${factsOf(side, contest)}</p></div>
        ${side.contest === contest.name && ruling}
      </div>
      ${code[place] ? listing : htm`<p class="withheld">${say("similar.withheld")}</p>`}
    </div>`;
  });
  return htm`<${Section} id="pair" title=${namesOf(pair, contest.name, who)}>
    <p>${say("similar.share", shareOf(pair.share))} ${whoWasFirst(pair, who)}</p>
    <p class="note">${say("similar.innocent")}</p>
    <div class="sides">${sides}</div>
    <${Steps} current=${current} count=${code[0]?.passages.length} go=${go} />
  <//>`;
}

/** @type {(props: Jury & {which: Which}) => View} */
export function OnePair({ which, ...jury }) {
  const query = { contest: jury.contest.name, assignment: jury.assignment, ...which };
  const [shown] = useLoad((signal) => sideBySide(query, signal), Object.values(query));
  const instead = htm`<p role="status">${say(shown === null ? "similar.noLonger" : "similar.comparing")}</p>`;
  return htm`<p><a href=${sectionAddress("similar", { assignment: jury.assignment })}>← ${say("similar.all")}</a></p>
    ${shown ? htm`<${Sides} ...${shown} ...${jury} />` : instead}`;
}
