// The hand-ins that are alike: the list of pairs, or the one pair that the address names.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */

import { useLoad } from "../../kit/loading.js";
import { htm } from "../../kit/preact.js";
import { AssignmentTabs, chosenAssignment } from "../assignments.js";
import { inAddress } from "../chosen.js";
import { namerOf } from "../marks.js";
import { classList } from "../requests.js";
import { PairList } from "./list.js";
import { OnePair } from "./pair.js";

/** @type {(props: {contest: Contest, changed: () => Promise<void>}) => View} */
export default function Similar({ contest, changed }) {
  const [listed] = useLoad(classList);
  if (!listed) return null;
  const [assignment, who] = [chosenAssignment(contest), namerOf(listed)];
  const which = { bot: inAddress("bot"), other: inAddress("other"), built_in: inAddress("built_in") };
  if (which.bot && which.other)
    return htm`<${OnePair} contest=${contest} assignment=${assignment} which=${which} who=${who} changed=${changed} />`;
  return htm`<${AssignmentTabs} section="similar" contest=${contest} current=${assignment} orAll />
    <${PairList} contest=${contest} assignment=${assignment} who=${who} />`;
}
