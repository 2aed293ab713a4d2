// A roster: where it is dropped, how the arena has read it, and the button that adds its students.

/** @import { Roster } from "./types.js" */

import { html, refill, section, table } from "../dom.js";
import { VERBATIM, askingForm, field, fields, input, note } from "../my-bot/forms.js";
import { acceptDrops, picker } from "../my-bot/sending.js";
import { button } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { number, say } from "../words.js";
import { ownMachineWarning } from "./addresses.js";
import { enrol } from "./passwords.js";
import { readRoster } from "./requests.js";

const COLUMNS = ["name_column", "title_column", "id_column", "full_name_column"];
const FACTS = /** @type {const} */ (["name", "title", "full_name", "roster_id", "email"]);
const MOST_BYTES = 1024 * 1024;

/** @type {(roster: Roster) => unknown[]} */
function asRead({ students, notes, registered }) {
  const facts = FACTS.filter((fact) => students.some((one) => one[fact]));
  const known = new Set(registered);
  const rows = students.map((one) => [...facts.map((fact) => one[fact]), known.has(one.name) && say("roster.known")]);
  return [
    html("p", { role: "status" }, say("roster.read", number(students.length - known.size), number(known.size))),
    html(
      "ul",
      { class: "note" },
      notes.map((said) => html("li", null, said)),
    ),
    table([...facts.map((fact) => say(`person.${fact}`)), ""], rows),
    note("roster.public"),
  ];
}

/** @type {(changed: () => Promise<void>, signal: AbortSignal) => HTMLElement} */
export function rosterView(changed, signal) {
  const [preview, alert, news] = [
    html("div", { id: "preview" }),
    html("p", { role: "alert" }),
    html("p", { role: "status" }),
  ];
  const chosen = COLUMNS.map((name) => input({ name, maxlength: 200, ...VERBATIM }));
  /** @type {File | null} */
  let file = null;
  let asked = 0;

  const putAway = () => {
    file = null;
    asked++;
    columns.hidden = true;
    refill(preview);
  };
  /** @param {Roster} roster */
  const add = async ({ students }) => {
    const added = await enrol(students).finally(changed);
    putAway();
    refill(news, say("roster.added", number(added)));
  };
  const read = async () => {
    if (!file) return;
    const [turn, sent] = [++asked, file];
    for (const node of [preview, alert, news]) refill(node);
    try {
      if (sent.size > MOST_BYTES) throw new Refusal(413, say("roster.large", sent.name));
      const bytes = await sent
        .arrayBuffer()
        .catch(() => Promise.reject(new Refusal(422, say("roster.unreadable", sent.name))));
      const roster = await readRoster(
        new Blob([bytes]),
        Object.fromEntries(chosen.map((one) => [one.name, one.value.trim()])),
        signal,
      );
      if (turn !== asked) return;
      const form = askingForm(
        "roster.add",
        () => add(roster),
        [html("h3", null, sent.name), asRead(roster), ownMachineWarning()],
        button("ask.leave", putAway),
      );
      preview.replaceChildren(form);
    } catch (error) {
      if (!(error instanceof Refusal)) return signal.aborted ? undefined : Promise.reject(error);
      if (turn !== asked) return;
      refill(alert, error.message);
      columns.open ||= error.message.includes("-column");
    }
  };
  /** @param {import("../my-bot/types.js").Item[]} items */
  const take = async (items) => {
    putAway();
    const [item] = items;
    if (items.length !== 1 || !("file" in item)) return refill(alert, say("roster.oneFile"));
    file = await item.file().catch(() => null);
    if (!file) return refill(alert, say("roster.unreadable", item.name));
    columns.hidden = false;
    await read();
  };

  const choices = [note("roster.columnsHow"), fields(chosen.map((one) => field(`roster.${one.name}`, one)))];
  /** @type {HTMLDetailsElement} */
  const columns = html(
    "details",
    { hidden: true },
    html("summary", null, say("roster.columns")),
    askingForm("roster.again", read, choices),
  );
  const zone = html(
    "div",
    { class: "drop" },
    html("p", { class: "invite" }, say("roster.drop")),
    html("div", { class: "tools" }, picker("roster.choose", {}, take, "main")),
    note("roster.what"),
  );
  acceptDrops(zone, take, signal);
  return section(say("roster.title"), zone, alert, news, columns, preview);
}

/** @type {(isRegistered: (name: string) => boolean, changed: () => Promise<void>) => HTMLElement} */
export function oneStudentView(isRegistered, changed) {
  const name = input({ required: true, maxlength: 40, autocomplete: "off", ...VERBATIM });
  const fullName = input({ maxlength: 200, autocomplete: "off" });
  const add = async () => {
    const account = name.value.trim().toLowerCase().replace(/^@/, "");
    // Or the full name would be written over that of whoever has the account.
    if (isRegistered(account)) throw new Refusal(409, say("person.taken", account));
    await enrol([{ name: account, full_name: fullName.value }]);
    form.reset();
    await changed();
  };
  const form = askingForm("person.add", add, [
    fields(field("person.name", name), field("person.full_name", fullName)),
    note("account.malformed"),
  ]);
  return Object.assign(section(say("person.one"), form), { id: "one-student" });
}
