// The table of an arena's contests.

/** @import { Contest } from "./types.js" */

import { html, link, table } from "../dom.js";
import { moment, say } from "../words.js";
import { isPlain, titleOf } from "./naming.js";

/** @type {(contest: Contest) => unknown[]} */
function cellsOf(contest) {
  const present = contest.assignments.find(({ name }) => name === contest.present) ?? contest.assignments[0];
  const stage = [!isPlain(contest) && titleOf(present), say(`stage.${present.status}`)].filter(Boolean).join(": ");
  return [
    html("span", { class: "wraps" }, link(["contests", contest.name], titleOf(contest))),
    html("span", { class: "wraps" }, stage),
    present.deadline && html("span", { class: "wraps" }, moment(present.deadline)),
  ];
}

/** @type {(contests: Contest[]) => HTMLElement} */
export function contestsTable(contests) {
  if (contests.length === 0) return html("p", { class: "note" }, say("nothing"));
  const headings = [say("contest"), say("contest.now"), say("deadline")];
  return table(headings, contests.map(cellsOf));
}
