// One act: what was done, by whom, and why.

/** @import { View } from "../../kit/preact.js" */
/** @import { Act } from "../types.js" */
/** @import { Names } from "./acts.js" */

import { Row, dotted } from "../../kit/lists.js";
import { fullMoment } from "../../kit/moments.js";
import { htm } from "../../kit/preact.js";
import { say, term } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { actInWords, pointsOfEach } from "./acts.js";

/**
 * Its children are its buttons.
 * @type {(props: {act: Act, names: Names, children?: View}) => View}
 */
export function ActRow({ act, names, children }) {
  const [[what, more], { seq, at, by, staff, ruling, reason, taken_back: had }] = [actInWords(act, names), act];
  const hadPoints = Object.keys(had).length > 0;
  const facts = htm`${ruling && htm`<b class="ruling">${say("act.ruling")}</b>${" "}`}${what}
    ${more && htm`<div class="note">${more}</div>`}
    ${hadPoints && htm`<div>${say("act.takenBack", pointsOfEach(had, names.who))}</div>`}
    ${reason && htm`<div>${say("act.reason", reason)}</div>`}`;
  const note = dotted(say("act.number", seq), fullMoment(at), staff ? say("act.byStaff", by) : term("by", by));
  const before = htm`<a href=${sectionAddress("gradebook", { as_of: seq - 1 })}>${say("act.gradesBefore")}</a>`;
  return htm`<${Row} of=${children && what} facts=${facts} note=${note}>${hadPoints && before}${children}<//>`;
}
