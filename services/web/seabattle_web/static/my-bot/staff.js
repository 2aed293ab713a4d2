// When the staff hand in or choose a version for a student or a team. Past the deadline, that is a ruling.

/** @import { View } from "../kit/preact.js" */
/** @import { Coursework, HandingIn } from "./types.js" */

import { optionsOf, pointsInWords, titleOf } from "../contest/naming.js";
import { ReasonField, useAsk } from "../kit/dialogue.js";
import { Select } from "../kit/fields.js";
import { htm, useState } from "../kit/preact.js";
import { say } from "../words.js";
import "./phrases.js";
import { courseworkOf } from "./requests.js";

/**
 * Gives her choice of the assignment, the function through which a hand-in goes, and the account that takes it,
 * which for one of a team depends on that choice. An author has no choice.
 * @type {(bot: string, coursework: Coursework | undefined, byStaff: boolean) => [View, HandingIn, string]}
 */
export function useHandingIn(bot, coursework, byStaff) {
  const [[chosen, setChosen], ask] = [useState(""), useAsk()];
  if (!(byStaff && coursework)) return [null, (act) => act({}), bot];
  const assignment = chosen || coursework.present;
  const team = coursework.team?.name;
  const isTeams = team && coursework.assignments.some(({ name, player }) => name === assignment && player === team);
  const taker = isTeams ? team : bot;

  /** @type {HandingIn} */
  const handingIn = async (act) => {
    const hers = (await courseworkOf(bot)).assignments.find(({ name }) => name === assignment);
    if (!hers?.frozen || hers.most_points === null) return act({ assignment });
    const had = hers.points === null ? [] : [say("staff.had", pointsInWords(hers.points))];
    ask({
      title: say("staff.ruleIt", taker, titleOf(hers)),
      loses: [say("staff.ruling"), ...had, ...(isTeams ? [say("staff.team")] : [])],
      label: say("staff.rule"),
      fields: htm`<${ReasonField} />`,
      isGrave: true,
      act: ({ reason }) => act({ assignment, reason }),
    });
  };
  const offered = coursework.assignments.filter(
    ({ name, status }) => name === coursework.present || !["open", "upcoming"].includes(status),
  );
  const choice = htm`<div class="fields">
    <${Select} label=${say("staff.for")} options=${optionsOf(offered)} value=${assignment}
      onInput=${(/** @type {any} */ event) => setChosen(event.target.value)} />
  </div>`;
  return [offered.length > 1 && choice, handingIn, taker];
}
