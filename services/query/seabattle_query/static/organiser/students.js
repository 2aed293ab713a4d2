// The class: the ways to add students, and a row for each with what can be done for her.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Part, Student } from "./types.js" */

import { poll, serverNow } from "../api.js";
import { html, link, refill } from "../dom.js";
import { fullMoment } from "../my-bot/deadline.js";
import { VERBATIM, field, fields, input, note } from "../my-bot/forms.js";
import { rowsView } from "../my-bot/rows.js";
import { button } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { moment, number, say } from "../words.js";
import { ask } from "./dialogue.js";
import { linkView } from "./link.js";
import { momentIn, momentInput, zoneName } from "./moments.js";
import { forgetPasswords, passwordsView, resetPasswords } from "./passwords.js";
import { classList, extend, removeStudent } from "./requests.js";
import { oneStudentView, rosterView } from "./roster.js";

const DAY_MS = 86_400_000;

/** @type {(student: Student) => HTMLElement} */
export function handInMark({ hand_in: one }) {
  if (!one) return html("span", { class: "title" }, say("class.none"));
  const words = `${say("version.number", one.number)}: ${say(`version.${one.status}`)}`;
  return html("span", { class: one.status }, words, one.late && `, ${say("class.late")}`);
}

/** @type {(student: Student, changed: () => Promise<void>, signal: AbortSignal) => void} */
function askForMoreTime({ name, desk }, changed, signal) {
  const until = momentInput(desk.extended ? desk.deadline : Math.max(desk.deadline ?? 0, serverNow()) + DAY_MS);
  const members = [fields(field("time.until", until)), note("time.zone", zoneName())];
  ask(say("time.for", name), members, "time.give", () => extend(name, momentIn(until), signal).then(changed));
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
      await removeStudent(name, signal).catch(
        (error) => (error instanceof Refusal && error.status === 404) || Promise.reject(error),
      );
      forgetPasswords([name]);
      await changed();
    }),
  );
  return {
    element: html(
      "li",
      null,
      facts,
      html("div", { class: "tools", role: "group", "aria-label": name }, moreTime, reset, remove),
    ),
    show(now) {
      const { desk, hand_in: handIn, identical_to: alike } = (student = now);
      const details = [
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
  const adding = [
    rosterView(refresh, signal),
    oneStudentView((name) => students.some((one) => one.name === name), refresh),
    signUp.element,
  ];
  const listing = html(
    "section",
    { id: "class" },
    heading,
    fields(field("class.search", search), resetAll),
    rows.element,
  );

  await refresh();
  node.replaceChildren(passwordsView(), html("div", { class: "columns" }, html("div", null, adding), listing));
  await poll(signal, refresh);
}
