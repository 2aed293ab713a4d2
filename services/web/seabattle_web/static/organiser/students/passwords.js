// Makes passwords, and gives them out as a file or as slips.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Query } from "../../requests.js" */
/** @import { Login, Person, Team } from "../types.js" */

import { html } from "../../dom.js";
import { useAsk } from "../../kit/dialogue.js";
import { Button, Form } from "../../kit/forms.js";
import { Table, dotted } from "../../kit/lists.js";
import { htm, render, useLayoutEffect, useRef } from "../../kit/preact.js";
import { Refusal } from "../../requests.js";
import { save } from "../../saving.js";
import { number, say } from "../../words.js";
import { OwnMachineWarning, addressOf, botUrl } from "../addresses.js";
import { ownName } from "../marks.js";
import { forgetPasswords, keepPasswords, usePasswords, warnOnLeaving } from "../passwords.js";
import { addStudents, newPassword } from "../requests.js";
import { Semicolons, csvOf } from "../spreadsheets.js";

const PERSONAL = /** @type {const} */ (["roster_id", "full_name", "email", "login", "team"]);

/**
 * Gives how many of them were new.
 * @type {(people: Person[], query: Query) => Promise<number>}
 */
export async function enrol(people, query) {
  const { passwords, problem } = await addStudents(people, query);
  const made = passwords.flatMap(({ name, password }, row) => (password ? [{ ...people[row], name, password }] : []));
  keepPasswords(made);
  if (problem) throw new Refusal(say("roster.halfWay", number(passwords.length), problem));
  return made.length;
}

/** @type {(people: Person[]) => Promise<void>} */
export async function resetPasswords(people) {
  for (const person of people) keepPasswords([{ ...person, password: await newPassword(person.name) }]);
}

/** @typedef {Login & {player: string}} Slip With the account that she plays as. */

/** @type {(login: Slip) => View} */
const slip = (login) => htm`<div class="slip">
  <h3>${login.full_name || login.title || login.name}</h3>
  ${login.team && htm`<p>${say("person.team")}: ${login.team}</p>`}
  <p>${say("slip.open")} <code>${addressOf("my-bot")}</code></p>
  <p>${say("signIn.name")}: <code class="password">${login.login || login.name}</code></p>
  <p>${say("signIn.password")}: <code class="password">${login.password}</code></p>
  <p><small>${say("slip.typing")}</small></p>
  ${login.player !== (login.login || login.name) && htm`<p>${say("slip.account")} <code>${login.player}</code></p>`}
</div>`;

/** @type {(logins: Slip[]) => void} */
function printSlips(logins) {
  document.querySelector(".slips")?.remove();
  const sheet = document.body.appendChild(html("div", { class: "slips" }));
  render(logins.map(slip), sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
  warnOnLeaving(false);
}

/** @type {(logins: Login[], values: Values) => void} */
function saveCsv(logins, values) {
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
  save(new Blob([csvOf(cells, "semicolons" in values)], { type: "text/csv" }), "passwords.csv");
  warnOnLeaving(false);
}

/** @type {(props: {teams: Team[]}) => View} */
export function Passwords({ teams }) {
  const [kept, ask] = [usePasswords(), useAsk()];
  const [heading, seen] = [useRef(/** @type {HTMLElement | null} */ (null)), useRef(kept)];
  useLayoutEffect(() => {
    // After any dialogue has closed, which moves the keyboard too.
    if (kept.some((one) => !seen.current.includes(one))) setTimeout(() => heading.current?.focus());
    seen.current = kept;
  }, [kept]);
  if (kept.length === 0) return null;

  // As they are now, since a roster makes no team of one, and teams may have been made since.
  const logins = kept.map((one) => {
    const team = teams.find(({ members }) => members.includes(one.name));
    return { ...one, team: team?.label, player: team?.name ?? one.name };
  });
  const [label, loses] = [say("passwords.forget"), say("passwords.only")];
  const forget = () => ask({ title: say("passwords.forgetThem"), loses, label, act: () => forgetPasswords() });
  const beside = htm`<${Button} label=${say("passwords.print")} onClick=${() => printSlips(logins)} />
    <${Button} label=${label} onClick=${forget} />`;
  return htm`<section id="passwords" class="once">
    <h2 tabindex="-1" ref=${heading}>${say("passwords.new", number(logins.length))}</h2>
    <p class="note">${loses}</p>
    <${OwnMachineWarning} />
    <${Form} label=${say("passwords.csv")} act=${saveCsv.bind(null, logins)} beside=${beside}><${Semicolons} /><//>
    <${Table}
      headings=${[say("account.name"), say("signIn.password"), say("person.full_name")]}
      rows=${logins.map((one) => [one.name, htm`<code>${one.password}</code>`, dotted(ownName(one), one.team)])}
    />
  </section>`;
}
