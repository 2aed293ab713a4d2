// Students and their hand-ins, in a few words.

/** @import { View } from "../kit/preact.js" */
/** @import { Person, Student } from "./types.js" */

import { htm } from "../kit/preact.js";
import "../my-bot/phrases.js";
import { say } from "../words.js";
import "./phrases.js";

/** @type {(student: Student) => View} */
export function handInMark({ hand_in: one }) {
  if (!one) return htm`<span class="title">${say("class.none")}</span>`;
  const words = `${say("version.number", one.number)}: ${say(`version.${one.status}`)}`;
  const marks = /** @type {const} */ (["late", "gone"]).filter((mark) => one[mark]);
  return htm`<span class=${one.status}>${[words, ...marks.map((mark) => say(`class.${mark}`))].join(", ")}</span>`;
}

/**
 * What the organiser knows her by, if that is more than her account's name.
 * @type {(person: Person) => string | null}
 */
export const ownName = ({ name, full_name: fullName, login }) => fullName || (login !== name && login) || null;

/** @type {(person: Person) => string} */
export const called = (person) => (ownName(person) ? `${ownName(person)} (${person.name})` : person.name);

/** @type {(person: Person) => string} */
const sortKey = (person) => `${person.family_name ?? ""}${called(person)}`;

/**
 * By their own names, since pseudonyms have no order that she knows.
 * @type {<T extends Person>(people: T[]) => T[]}
 */
export const inOrder = (people) => people.toSorted((one, other) => sortKey(one).localeCompare(sortKey(other)));

/** @type {(people: Person[]) => string[][]} */
export const peopleOptions = (people) => inOrder(people).map((one) => [one.name, called(one)]);
