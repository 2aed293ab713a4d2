// A new contest.

/** @import { Contest } from "../../contest/types.js" */

import { Section } from "../../kit/lists.js";
import { htm } from "../../kit/preact.js";
import { say } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { ContestForm } from "../contest/form.js";

/** @param {Contest} contest */
function open({ name }) {
  // She may have gone elsewhere while it was being saved.
  if (document.getElementById("new-contest")) location.hash = sectionAddress("contest", { contest: name });
}

export default function NewContest() {
  return htm`<${Section} id="new-contest" title=${say("organiser.new")}>
    <p>${say("contest.about")}</p>
    <${ContestForm} saved=${open} />
  <//>`;
}
