// Passwords that have just been made. The arena keeps only their hashes, so these are the only copies.

/** @import { Login, Person } from "./types.js" */

import { html, refill, table } from "../dom.js";
import { note } from "../my-bot/forms.js";
import { save } from "../my-bot/saving.js";
import { button } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { number, say } from "../words.js";
import { addressOf, botUrl, ownMachineWarning } from "./addresses.js";
import { ask } from "./dialogue.js";
import { addStudents, newPassword } from "./requests.js";
import { csvOf, semicolonChoice } from "./spreadsheets.js";

const PERSONAL = /** @type {const} */ (["roster_id", "full_name", "email"]);
// Leaving this part of the screen must not lose the answer to a request that makes passwords.
const NEVER_ABORTED = new AbortController().signal;

/**
 * By account. They outlast a change of page or language, and are never put in the browser's storage.
 * @type {Map<string, Login>}
 */
const kept = new Map();
/** @type {() => void} */
let redraw = () => {};

/** @param {Event} leaving */
const objectTo = (leaving) => leaving.preventDefault();

/** @param {boolean} unsaved */
const warnOnLeaving = (unsaved) => (unsaved ? addEventListener : removeEventListener)("beforeunload", objectTo);

/** @type {(person: Person, password: string) => void} */
function keep(person, password) {
  kept.set(person.name, { ...person, password });
  warnOnLeaving(true);
}

/** @type {(names?: string[]) => void} */
export function forgetPasswords(names = [...kept.keys()]) {
  for (const name of names) kept.delete(name);
  if (kept.size === 0) warnOnLeaving(false);
  redraw();
}

/**
 * Gives how many of them were new.
 * @type {(people: Person[], options: string[][]) => Promise<number>}
 */
export async function enrol(people, options) {
  const { passwords, problem } = await addStudents(people, options, NEVER_ABORTED);
  passwords.forEach(({ name, password }, place) => password && keep({ ...people[place], name }, password));
  redraw();
  if (problem) throw new Refusal(503, say("roster.halfWay", number(passwords.length), problem));
  return passwords.filter(({ password }) => password).length;
}

/** @type {(people: Person[]) => Promise<void>} */
export async function resetPasswords(people) {
  try {
    for (const person of people) keep(person, await newPassword(person.name, NEVER_ABORTED));
  } finally {
    redraw();
  }
}

/** @type {(login: Login) => HTMLElement} */
const slip = (login) =>
  html(
    "div",
    { class: "slip" },
    html("h3", null, login.full_name || login.title || login.name),
    html("p", null, say("slip.open"), " ", html("code", null, addressOf("my-bot"))),
    html("p", null, `${say("signIn.name")}: `, html("code", null, login.name)),
    html("p", null, `${say("signIn.password")}: `, html("code", null, login.password)),
  );

/** @type {(logins: Login[]) => void} */
function printSlips(logins) {
  const sheet = html("div", { class: "slips" }, logins.map(slip));
  document.querySelector(".slips")?.remove();
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

/** @type {(logins: Login[], semicolons: boolean) => void} */
function saveCsv(logins, semicolons) {
  const rows = logins.map((one) => [
    one.name,
    one.title,
    botUrl(one),
    one.password,
    ...PERSONAL.map((key) => one[key]),
  ]);
  const cells = [["name", "title", "url", "password", ...PERSONAL], ...rows].map((row) =>
    row.map((text) => text ?? ""),
  );
  save(new Blob([csvOf(cells, semicolons)], { type: "text/csv" }), "passwords.csv");
}

/** @type {() => HTMLElement} */
export function passwordsView() {
  const [heading, list, semicolons] = [html("h2", { tabindex: -1 }), html("div"), semicolonChoice()];
  /** @type {(phrase: string, giveOut: (logins: Login[]) => void, kind?: string) => HTMLElement} */
  const way = (phrase, giveOut, kind) =>
    button(
      phrase,
      () => {
        giveOut([...kept.values()]);
        warnOnLeaving(false);
      },
      kind,
    );
  const tools = html(
    "div",
    { class: "tools" },
    way("passwords.csv", (logins) => saveCsv(logins, semicolons.box.checked), "main"),
    way("passwords.print", printSlips),
    button("passwords.forget", () =>
      ask(say("passwords.forgetThem"), [note("passwords.only")], "passwords.forget", async () => forgetPasswords()),
    ),
  );
  /** @type {HTMLElement} */
  const element = html(
    "section",
    { id: "passwords" },
    heading,
    note("passwords.only"),
    ownMachineWarning(),
    tools,
    semicolons.element,
    list,
  );
  let shown = "";
  redraw = () => {
    const logins = [...kept.values()];
    element.hidden = logins.length === 0;
    refill(heading, say("passwords.new", number(logins.length)));
    const rows = logins.map((one) => [one.name, html("code", null, one.password), one.full_name]);
    refill(list, table([say("account.name"), say("signIn.password"), say("person.full_name")], rows));
    const isNews = logins.some(({ password }) => !shown.includes(password));
    shown = logins.map(({ password }) => password).join();
    // After any dialogue has closed, which moves the keyboard too.
    if (isNews && element.isConnected) setTimeout(() => heading.focus());
  };
  redraw();
  return element;
}
