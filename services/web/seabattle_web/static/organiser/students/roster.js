// A roster: where it is dropped, how the arena has read it, and the button that adds its students.

/** @import { Values } from "../../kit/forms.js" */
/** @import { Item } from "../../kit/items.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Change, Roster } from "../types.js" */

import { Field, NameField, Tick, nameIn } from "../../kit/fields.js";
import { DropZone, Picker } from "../../kit/files.js";
import { Alert, Button, Form } from "../../kit/forms.js";
import { Section, Table } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { Refusal, orRefusal } from "../../requests.js";
import { number, say } from "../../words.js";
import { OwnMachineWarning } from "../addresses.js";
import { called, ownName } from "../marks.js";
import { readRoster } from "../requests.js";
import { enrol } from "./passwords.js";

const COLUMNS = ["name_column", "title_column", "id_column", "full_name_column", "team_column"];
const FACTS = /** @type {const} */ (["name", "title", "full_name", "login", "roster_id", "email"]);
const MOST_BYTES = 1024 * 1024;

/**
 * The old beside the new. Where the row may be another person, she must say which it is.
 * @type {(change: Change) => View}
 */
function changeView({ old, new: now, confirm }) {
  const facts = FACTS.filter((fact) => now[fact] && now[fact] !== old[fact] && fact !== "name");
  const lines = facts.map(
    (fact) => htm`<div>${say(`person.${fact}`)}: <s>${old[fact] ?? "—"}</s> → ${now[fact]}</div>`,
  );
  const answers = ["same", "different"].map(
    (value) =>
      htm`<${Tick} type="radio" name=${`who-${old.name}`} value=${value} required>${say(`roster.${value}`)}<//>`,
  );
  return htm`<fieldset class="change">
    <legend>${called(old)}</legend>
    ${lines.length > 0 ? lines : htm`<div>${say("person.name")}: ${now.name}</div>`}
    ${confirm && answers}
  </fieldset>`;
}

/** @type {(roster: Roster) => View} */
function teamsView({ teams, students, changed }) {
  const people = new Map([...students, ...changed.map((one) => one.old)].map((one) => [one.name, ownName(one)]));
  const rows = Object.entries(teams).map(([label, joining]) => [
    label,
    htm`<span class="wraps">${joining.map((name) => people.get(name) ?? name).join(", ")}</span>`,
  ]);
  if (rows.length === 0) return null;
  return htm`<div id="roster-teams">
    <h4>${say("roster.teams", number(rows.length))}</h4>
    <${Table} headings=${[say("person.team"), say("roster.joining")]} rows=${rows} />
    <p class="note">${say("team.about")}</p>
  </div>`;
}

/** @type {(roster: Roster) => View} */
function asRead(roster) {
  const { students, notes, registered, new: fresh, changed, missing, private_names: arePrivate } = roster;
  const facts = FACTS.filter((fact) =>
    students.some((one) => one[fact] && (fact !== "login" || one.login !== one.name)),
  );
  const [isNew, isChanged] = [new Set(fresh), new Map(changed.map((one) => [one.new.name, one.old.name]))];
  const rows = students.map((one) => [
    ...facts.map((fact) => (fact === "name" && isChanged.get(one.name)) || one[fact]),
    !isNew.has(one.name) && say(isChanged.has(one.name) ? "roster.isChanged" : "roster.known"),
  ]);
  return htm`<p role="status">${say("roster.read", number(fresh.length), number(registered.length))}</p>
    <ul class="note">${notes.map((said) => htm`<li>${said}</li>`)}</ul>
    <${Table} headings=${[...facts.map((fact) => say(`person.${fact}`)), ""]} rows=${rows} />
    <p class="note">${say(arePrivate ? "roster.pseudonyms" : "roster.public")}</p>
    ${teamsView(roster)}
    ${changed.length > 0 && htm`<h4>${say("roster.changed", number(changed.length))}</h4>${changed.map(changeView)}`}
    ${
      missing.length > 0 &&
      htm`<h4>${say("roster.missing", number(missing.length))}</h4><p>${missing.map(called).join(", ")}</p>`
    }`;
}

/** @type {(items: Item[], columns: Values) => Promise<Roster>} */
async function read([item, ...others], columns) {
  if (!item || others.length > 0 || !("file" in item)) throw new Refusal(say("roster.oneFile"));
  const unreadable = () => Promise.reject(new Refusal(say("roster.unreadable", item.name)));
  const file = await item.file().catch(unreadable);
  if (file.size > MOST_BYTES) throw new Refusal(say("roster.large", item.name));
  const named = Object.fromEntries(Object.entries(columns).map(([key, text]) => [key, text.trim()]));
  return readRoster(new Blob([await file.arrayBuffer().catch(unreadable)]), named);
}

/** @type {(props: {items: Item[], added: (count: number) => Promise<void>, putAway: () => void}) => View} */
function Preview({ items, added, putAway }) {
  const [columns, setColumns] = useState(/** @type {Values} */ ({}));
  const [found] = useLoad(async () => ({ columns, as: await read(items, columns).catch(orRefusal) }), [columns]);
  const answer = found?.columns === columns ? found.as : null;
  const [refusal, roster] = answer instanceof Refusal ? [answer, null] : [null, answer];
  const add = async (/** @type {Values} */ answers) => {
    const doubts = roster?.changed.filter((one) => one.confirm) ?? [];
    const query = doubts.map(({ old }) => [answers[`who-${old.name}`], old.name]);
    await added(await enrol(roster?.students ?? [], query));
  };
  const unfold = (/** @type {HTMLDetailsElement | null} */ node) => {
    if (node && refusal?.detail.includes("-column")) node.open = true;
  };
  const leave = htm`<${Button} label=${say("ask.leave")} onClick=${putAway} />`;
  return htm`<${Alert}>${refusal?.message}<//>
    <details ref=${unfold}>
      <summary>${say("roster.columns")}</summary>
      <${Form} label=${say("roster.again")} act=${setColumns}>
        <p class="note">${say("roster.columnsHow")}</p>
        <div class="fields">
          ${COLUMNS.map((name) => htm`<${NameField} label=${say(`roster.${name}`)} name=${name} maxlength="200" />`)}
        </div>
        <p class="note">${say("roster.teamHow")}</p>
      <//>
    </details>
    <div id="preview">
      ${
        roster &&
        htm`<${Form} label=${say("roster.add")} act=${add} beside=${leave}>
          <h3>${items[0].name}</h3>
          ${asRead(roster)}
          <${OwnMachineWarning} />
        <//>`
      }
    </div>`;
}

/** @type {(props: {changed: () => Promise<void>}) => View} */
export function RosterForm({ changed }) {
  const [{ items, news }, setState] = useState(/** @type {{items?: Item[], news?: string}} */ ({}));
  const take = (/** @type {Item[]} */ given) => setState({ items: given });
  const added = async (/** @type {number} */ count) => {
    await changed();
    // She may have dropped the next one meanwhile.
    setState((now) => (now.items === items ? { news: say("roster.added", number(count)) } : now));
  };
  return htm`<${Section} title=${say("roster.title")}>
    <${DropZone} invitation=${say("roster.drop")} take=${take}>
      <div class="tools"><${Picker} class="main" label=${say("file.choose")} take=${take} /></div>
      <p class="note">${say("roster.what")}</p>
    <//>
    <p role="status">${news}</p>
    ${items && htm`<${Preview} key=${items} items=${items} added=${added} putAway=${() => setState({})} />`}
  <//>`;
}

/** @type {(props: {hasPoints: boolean, changed: () => Promise<void>}) => View} */
export function OneStudentForm({ hasPoints, changed }) {
  /** @type {(values: Values, form: HTMLFormElement) => Promise<void>} */
  const add = async (values, form) => {
    const name = hasPoints ? "" : nameIn(values.name);
    if (name === null) throw new Refusal(say("account.malformed"));
    await enrol([{ ...values, name }], { only_new: true });
    form.reset();
    await changed();
  };
  return htm`<${Section} id="one-student" title=${say("person.one")}>
    <${Form} label=${say("person.add")} act=${add}>
      <div class="fields">
        ${
          hasPoints
            ? htm`<${NameField} label=${say("person.login")} name="login" required maxlength="200" />`
            : htm`<${NameField} label=${say("person.name")} name="name" required maxlength="40" />`
        }
        <${Field} label=${say("person.full_name")} name="full_name" maxlength="200" autocomplete="off" />
      </div>
      <p class="note">${say(hasPoints ? "person.getsPseudonym" : "account.malformed")}</p>
    <//>
  <//>`;
}
