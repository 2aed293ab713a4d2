// When the organiser hands in or chooses a version for a student. Past her deadline, that is a ruling.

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
 * Gives her choice of the assignment, and the function through which a hand-in goes. An author has neither.
 * @type {(bot: string, coursework: Coursework | undefined, byOrganiser: boolean) => [View, HandingIn]}
 */
export function useHandingIn(bot, coursework, byOrganiser) {
  const [[chosen, setChosen], ask] = [useState(""), useAsk()];
  if (!(byOrganiser && coursework)) return [null, (act) => act({})];
  const assignment = chosen || coursework.present;

  /** @type {HandingIn} */
  const handingIn = async (act) => {
    const hers = (await courseworkOf(bot)).assignments.find(({ name }) => name === assignment);
    if (!hers?.frozen || hers.most_points === null) return act({ assignment });
    const had = hers.points === null ? [] : [say("staff.had", pointsInWords(hers.points))];
    ask({
      title: say("staff.ruleIt", bot, titleOf(hers)),
      loses: [say("staff.ruling"), ...had],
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
  return [offered.length > 1 && choice, handingIn];
}
