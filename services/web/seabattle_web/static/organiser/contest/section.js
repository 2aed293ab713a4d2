// The contest as everybody sees it, beside the form that changes it.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */

import { PublicCard } from "../../contest/terms.js";
import { Link, Section } from "../../kit/lists.js";
import { htm } from "../../kit/preact.js";
import { say } from "../../words.js";
import { ContestForm } from "./form.js";
import { HouseRules } from "./house-rules.js";

/** @type {(props: {contest: Contest, changed: () => Promise<void>}) => View} */
export default function Assignments({ contest, changed }) {
  const { name, assignments } = contest;
  return htm`<div class="columns">
    <${Section} id="assignments" title=${say("assignments")}>
      ${assignments.map((one) => htm`<${PublicCard} key=${one.name} assignment=${one} />`)}
      <p><${Link} to=${["contests", name]}>${say("form.publicPage")} →<//></p>
    <//>
    <div>
      <${Section} title=${say("form.edit")}><${ContestForm} contest=${contest} saved=${changed} /><//>
      <${HouseRules} contest=${name} />
    </div>
  </div>`;
}
