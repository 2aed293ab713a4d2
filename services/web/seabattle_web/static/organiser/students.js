// The class: the ways to add students, and a row for each with what can be done for her.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Part, Person, Student } from "./types.js" */

import { poll, serverNow } from "../api.js";
import { html, link, refill } from "../dom.js";
import { fullMoment } from "../my-bot/deadline.js";
import { VERBATIM, field, fields, input, note } from "../my-bot/forms.js";
import { rowsView } from "../my-bot/rows.js";
import { askingButton, button } from "../play/buttons.js";
import { moment, number, say } from "../words.js";
import { ask } from "./dialogue.js";
import { linkView } from "./link.js";
import { momentIn, momentInput, zoneName } from "./moments.js";
import { forgetPasswords, passwordsView, resetPasswords } from "./passwords.js";
import { classList, editStudent, eraseStudent, extend, removeStudent, restoreStudent } from "./requests.js";
import { oneStudentView, rosterView } from "./roster.js";

const DETAILS = /** @type {const} */ (["full_name", "roster_id", "email", "title"]);

/** @type {(student: Student) => HTMLElement} */
export function handInMark({ hand_in: one }) {
  if (!one) return html("span", { class: "title" }, say("class.none"));
  const words = `${say("version.number", one.number)}: ${say(`version.${one.status}`)}`;
  const marks = /** @type {const} */ (["late", "gone"]).filter((mark) => one[mark]);
  return html("span", { class: one.status }, words, marks.map((mark) => `, ${say(`class.${mark}`)}`));
}

/** @type {(student: Student, changed: () => Promise<void>, signal: AbortSignal) => void} */
function askForMoreTime({ name, desk }, changed, signal) {
  const start = new Date(Math.max(desk.deadline ?? 0, serverNow()));
  const until = momentInput(desk.extended ? desk.deadline : start.setDate(start.getDate() + 1));
  const members = [fields(field("time.until", until)), note("time.zone", zoneName())];
  ask(say("time.for", name), members, "time.give", () => extend(name, momentIn(until), signal).then(changed));
}

/** @type {(student: Student, changed: () => Promise<void>, signal: AbortSignal) => void} */
function askForDetails(student, changed, signal) {
  const inputs = DETAILS.map((name) => input({ name, value: student[name] ?? "", maxlength: 200, autocomplete: "off" }));
  const members = [fields(inputs.map((one) => field(`person.${one.name}`, one))), note("class.titles")];
  const save = () => editStudent(student.name, Object.fromEntries(inputs.map((one) => [one.name, one.value])), signal);
  ask(say("class.editHer", student.name), members, "class.save", () => save().then(changed));
}

/** @type {(person: Person, changed: () => Promise<void>, signal: AbortSignal) => Row<Person>} */
function removedRow({ name }, changed, signal) {
  const [facts, alert] = [html("div", { class: "facts" }), html("p", { role: "alert" })];
  const restore = askingButton(
    "class.restore",
    () => restoreStudent(name, signal).then(changed),
    (why) => refill(alert, why),
  );
  const erase = button("class.erase", () =>
    ask(say("class.eraseHer", name), [note("class.erasing")], "class.erase", () =>
      eraseStudent(name, signal)
        .then(() => forgetPasswords([name]))
        .then(changed),
    ),
  );
  const tools = html("div", { class: "tools", role: "group", "aria-label": name }, restore, erase);
  return {
    element: html("li", null, facts, tools, alert),
    show: (now) => refill(facts, html("b", null, name), ` ${now.full_name ?? now.title ?? ""}`),
  };
}

/** @type {(first: Student, changed: () => Promise<void>, signal: AbortSignal) => Row<Student>} */
function studentRow(first, changed, signal) {
  let student = first;
  const { name } = first;
  const facts = html("div", { class: "facts" });
  const moreTime = button("time.more", () => askForMoreTime(student, changed, signal));
  const reset = button("class.reset", () =>
    ask(say("class.resetHer", name), [note("class.resetting")], "class.reset", () => resetPasswords([student])),
  );
  const remove = button("class.remove", () =>
    ask(say("class.removeHer", name), [note("class.removing")], "class.remove", async () => {
      await removeStudent(name, signal);
      await changed();
    }),
  );
  const edit = button("class.edit", () => askForDetails(student, changed, signal));
  return {
    element: html(
      "li",
      null,
      facts,
      html("div", { class: "tools", role: "group", "aria-label": name }, moreTime, edit, reset, remove),
    ),
    show(now) {
      const { desk, hand_in: handIn, identical_to: alike } = (student = now);
      const details = [
        now.is_title_telling && say("class.shown", now.title),
        now.roster_id,
        now.email,
        handIn && moment(handIn.at),
        desk.extended && desk.deadline && say("time.has", fullMoment(desk.deadline)),
        alike.length > 0 && say("class.identical", alike.join(", ")),
      ];
      refill(
        facts,
        html(
          "div",
          null,
          html("b", null, link(["my-bot", name], name)),
          ` ${now.full_name ?? now.title ?? ""} `,
          handInMark(now),
        ),
        html("div", { class: "note" }, details.filter(Boolean).join(" · ")),
      );
      moreTime.hidden = desk.deadline === null;
    },
  };
}

/** @type {Part} */
export async function studentsPart(node, signal) {
  /** @type {Student[]} */
  let students = [];
  const search = input({ type: "search", oninput: () => draw(), ...VERBATIM });
  const found = () => {
    const wanted = search.value.trim().toLowerCase();
    return students.filter((one) =>
      [one.name, one.title, one.full_name, one.roster_id, one.email].some((text) =>
        text?.toLowerCase().includes(wanted),
      ),
    );
  };
  const draw = () => {
    refill(heading, say("class.title", number(students.length)));
    resetAll.hidden = found().length < 2;
    rows.show(found());
  };
  const refresh = async () => {
    const listed = await classList(signal);
    students = listed.students;
    signUp.show(listed.sign_up);
    removed.show(listed.removed);
    removedPart.hidden = listed.removed.length === 0;
    namesShown.hidden = !students.some((one) => one.is_title_telling);
    draw();
  };
  const [heading, signUp] = [html("h2"), linkView(refresh, signal)];
  const rows = rowsView(
    (/** @type {Student} */ student) => student.name,
    (student) => studentRow(student, refresh, signal),
  );
  const resetAll = button("class.resetAll", () => {
    const people = found();
    ask(say("class.resetThem", number(people.length)), [note("class.resetting")], "class.resetAll", () =>
      resetPasswords(people),
    );
  });
  const removed = rowsView(
    (/** @type {Person} */ person) => person.name,
    (person) => removedRow(person, refresh, signal),
  );
  const removedPart = html("div", { id: "removed" }, html("h3", null, say("class.removed")), removed.element);
  const hideNames = button("class.hideNames", () =>
    ask(say("class.hideThem"), [note("class.titles")], "class.hideNames", async () => {
      for (const one of students) if (one.is_title_telling) await editStudent(one.name, { title: "" }, signal);
      await refresh();
    }),
  );
  const namesShown = html("div", { id: "names-shown" }, html("p", null, say("class.namesShown")), hideNames);
  const adding = [rosterView(refresh, signal), oneStudentView(refresh), signUp.element];
  const listing = html(
    "section",
    { id: "class" },
    heading,
    namesShown,
    fields(field("class.search", search), resetAll),
    rows.element,
    removedPart,
  );

  await refresh();
  node.replaceChildren(passwordsView(), html("div", { class: "columns" }, html("div", null, adding), listing));
  await poll(signal, refresh);
}
