// The contest's assignments, and the choice of one, which the address keeps.

/** @import { Assignment, Contest } from "../contest/types.js" */
/** @import { View } from "../kit/preact.js" */

import { titleOf } from "../contest/naming.js";
import { htm } from "../kit/preact.js";
import { say } from "../words.js";
import { inAddress, sectionAddress } from "./chosen.js";
import "./phrases.js";

/**
 * Null if the address names none that the contest has.
 * @type {(contest: Contest) => string | null}
 */
export const chosenAssignment = ({ assignments }) =>
  assignments.find(({ name }) => name === inAddress("assignment"))?.name ?? null;

/** @type {(contest: Contest) => Assignment[]} */
export const closedAssignments = ({ assignments }) =>
  assignments.filter(({ status }) => !["upcoming", "open"].includes(status));

/** @type {(contest: Contest, name: string | null) => string} */
export const assignmentTitle = ({ assignments }, name) =>
  titleOf(assignments.find((one) => one.name === name) ?? { name: name ?? "" });

/**
 * With `orAll`, the first of them stands for every assignment. `keeps` is the rest of the address.
 * @type {(props: {section: string, contest: Contest, current: string | null, orAll?: boolean, keeps?: object}) => View}
 */
export function AssignmentTabs({ section, contest: { assignments }, current, orAll, keeps }) {
  if (assignments.length < 2) return null;
  /** @type {(assignment: string | null, text: string) => View} */
  const tab = (assignment, text) => htm`<a href=${sectionAddress(section, { ...keeps, assignment })}
    aria-current=${assignment === current ? "true" : null}>${text}</a>`;
  return htm`<nav class="assignment-tabs" aria-label=${say("assignments")}>
    ${orAll && tab(null, say("organiser.allAssignments"))}${assignments.map((one) => tab(one.name, titleOf(one)))}
  </nav>`;
}
