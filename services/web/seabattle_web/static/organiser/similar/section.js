// The hand-ins that are alike: the list of pairs, or the one pair that the address names.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */

import { htm } from "../../kit/preact.js";
import { AssignmentTabs, chosenAssignment } from "../assignments.js";
import { inAddress } from "../chosen.js";
import { PairList } from "./list.js";
import { OnePair } from "./pair.js";

/** @type {(props: {contest: Contest, changed: () => Promise<void>}) => View} */
export default function Similar({ contest, changed }) {
  const assignment = chosenAssignment(contest);
  const which = { bot: inAddress("bot"), other: inAddress("other"), built_in: inAddress("built_in") };
  if (which.bot && which.other)
    return htm`<${OnePair} contest=${contest} assignment=${assignment} which=${which} changed=${changed} />`;
  return htm`<${AssignmentTabs} section="similar" contest=${contest} current=${assignment} orAll />
    <${PairList} contest=${contest.name} assignment=${assignment} />`;
}
