// Students and their hand-ins, in a few words.

/** @import { View } from "../kit/preact.js" */
/** @import { ClassList, Person, Student } from "./types.js" */

import { dotted } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import "../my-bot/phrases.js";
import { say } from "../words.js";
import "./phrases.js";

const COLLATOR = new Intl.Collator(undefined, { numeric: true });

/** @type {(student: Student) => View} */
export function handInMark({ hand_in: one }) {
  if (!one) return htm`<span class="title">${say("class.none")}</span>`;
  const words = `${say("version.number", one.number)}: ${say(`version.${one.status}`)}`;
  const marks = /** @type {const} */ (["late", "gone"]).filter((mark) => one[mark]);
  return htm`<span class=${one.status}>${[words, ...marks.map((mark) => say(`class.${mark}`))].join(", ")}</span>`;
}

/** @type {(account: {grades: Record<string, {struck: boolean}>}) => View} */
export function struckMark({ grades }) {
  const all = Object.keys(grades);
  const struck = all.filter((name) => grades[name].struck);
  const words = struck.length === all.length ? say("class.struck") : say("class.struckFrom", struck.join(", "));
  return struck.length > 0 && htm`<b class="ruling">${words}</b>`;
}

/**
 * What the organiser knows her by, if that is more than her account's name.
 * @type {(person: Person) => string | null}
 */
export const ownName = ({ name, full_name: fullName, login }) => fullName || (login !== name && login) || null;

/** @type {(person: Person) => string} */
export const called = (person) => (ownName(person) ? `${ownName(person)} (${person.name})` : person.name);

/**
 * A team's label stands where a person has her name.
 * @type {(listed: ClassList) => Person[]}
 */
export const teamsOf = ({ teams }) => teams.map(({ name, label }) => ({ name, full_name: label }));

/** @type {(listed: ClassList) => Map<string, Person>} */
export const ownersOf = (listed) =>
  new Map([...listed.students, ...listed.removed, ...teamsOf(listed)].map((one) => [one.name, one]));

/** @typedef {(account: string) => string} Namer Gives an account with its person's name or its team's label. */

/** @type {(listed: ClassList) => Namer} */
export function namerOf(listed) {
  const owners = ownersOf(listed);
  return (name) => called(owners.get(name) ?? { name });
}

/** @type {(person: Person) => string} */
const sortKey = (person) => `${person.family_name ?? ""}${called(person)}`;

/**
 * By their own names, since pseudonyms have no order that she knows.
 * @type {<T extends Person>(people: T[]) => T[]}
 */
export const inOrder = (people) => people.toSorted((one, other) => COLLATOR.compare(sortKey(one), sortKey(other)));

/** @type {(people: Person[]) => string[][]} */
export const peopleOptions = (people) => inOrder(people).map((one) => [one.name, dotted(called(one), one.team)]);

/**
 * The teams, and then the people.
 * @type {(listed: ClassList) => string[][]}
 */
export const accountOptions = (listed) => [...peopleOptions(teamsOf(listed)), ...peopleOptions(listed.students)];
