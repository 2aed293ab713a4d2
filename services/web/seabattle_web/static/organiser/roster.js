// A roster: where it is dropped, how the arena has read it, and the button that adds its students.

/** @import { Change, Person, Roster } from "./types.js" */

import { html, refill, section, table } from "../dom.js";
import { VERBATIM, askingForm, field, fields, input, note, tick } from "../my-bot/forms.js";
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

/** @type {(person: Person) => string} */
const called = ({ name, full_name: fullName }) => (fullName ? `${name} (${fullName})` : name);

/**
 * The old beside the new. Where the row may be another person, she must say which it is.
 * @type {(change: Change) => HTMLElement}
 */
function changeView({ old, new: now, confirm }) {
  const facts = FACTS.filter((fact) => now[fact] && now[fact] !== old[fact] && fact !== "name");
  const lines = facts.map((fact) =>
    html("div", null, `${say(`person.${fact}`)}: `, html("s", null, old[fact] ?? "—"), ` → ${now[fact]}`),
  );
  const answers = ["same", "different"].map((value) =>
    tick(input({ type: "radio", name: `who-${old.name}`, value, required: true }), say(`roster.${value}`)),
  );
  return html(
    "fieldset",
    { class: "change" },
    html("legend", null, called(old)),
    lines.length > 0 ? lines : html("div", null, `${say("person.name")}: ${now.name}`),
    confirm && answers,
  );
}

/** @type {(roster: Roster) => unknown[]} */
function asRead({ students, notes, registered, new: fresh, changed, missing }) {
  const facts = FACTS.filter((fact) => students.some((one) => one[fact]));
  const [isNew, isChanged] = [new Set(fresh), new Map(changed.map((one) => [one.new.name, one.old.name]))];
  const rows = students.map((one) => [
    ...facts.map((fact) => (fact === "name" && isChanged.get(one.name)) || one[fact]),
    !isNew.has(one.name) && say(isChanged.has(one.name) ? "roster.isChanged" : "roster.known"),
  ]);
  return [
    html("p", { role: "status" }, say("roster.read", number(fresh.length), number(registered.length))),
    html(
      "ul",
      { class: "note" },
      notes.map((said) => html("li", null, said)),
    ),
    table([...facts.map((fact) => say(`person.${fact}`)), ""], rows),
    note("roster.public"),
    changed.length > 0 && [html("h4", null, say("roster.changed", number(changed.length))), changed.map(changeView)],
    missing.length > 0 && [
      html("h4", null, say("roster.missing", number(missing.length))),
      html("p", null, missing.map(called).join(", ")),
    ],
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
  const add = async ({ students, changed: changes }) => {
    const answers = new FormData(preview.querySelector("form"));
    const doubts = changes.filter((one) => one.confirm);
    const options = doubts.map(({ old }) => [String(answers.get(`who-${old.name}`)), old.name]);
    const added = await enrol(students, options);
    await changed();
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

/** @type {(changed: () => Promise<void>) => HTMLElement} */
export function oneStudentView(changed) {
  const name = input({ required: true, maxlength: 40, autocomplete: "off", ...VERBATIM });
  const fullName = input({ maxlength: 200, autocomplete: "off" });
  const add = async () => {
    const account = name.value.trim().toLowerCase().replace(/^@/, "");
    await enrol([{ name: account, full_name: fullName.value }], [["only_new", "true"]]).catch((error) => {
      const phrase = error.message.includes("bot restore") ? "person.removed" : "person.taken";
      throw error.status === 409 ? new Refusal(409, say(phrase, account)) : error;
    });
    form.reset();
    await changed();
  };
  const form = askingForm("person.add", add, [
    fields(field("person.name", name), field("person.full_name", fullName)),
    note("account.malformed"),
  ]);
  return Object.assign(section(say("person.one"), form), { id: "one-student" });
}
