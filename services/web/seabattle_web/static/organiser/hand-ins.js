// The deadline, everyone's code, and the hand-ins that are identical.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { ClassList, Copy, Part, Student } from "./types.js" */

import { poll, serverNow } from "../api.js";
import { html, link, refill, section, table } from "../dom.js";
import { deskInWords, fullMoment } from "../my-bot/deadline.js";
import { askingForm, field, fields, note } from "../my-bot/forms.js";
import { rowsView } from "../my-bot/rows.js";
import { askingButton } from "../play/buttons.js";
import { moment, number, say } from "../words.js";
import { ask } from "./dialogue.js";
import { localText, momentIn, momentInput, zoneName } from "./moments.js";
import { CODE_URL, classList, extend, setDeadline, setOpen } from "./requests.js";

/** @typedef {(phrase: string, act: () => Promise<unknown>) => HTMLElement} Action */

/** @type {(student: Student, action: Action, signal: AbortSignal) => Row<Student>} */
function extensionRow({ name }, action, signal) {
  const until = html("span");
  const facts = html("div", { class: "facts" }, link(["my-bot", name], name), " ", until);
  return {
    element: html(
      "li",
      null,
      facts,
      action("time.takeBack", () => extend(name, null, signal)),
    ),
    show: ({ desk }) => refill(until, desk.deadline && fullMoment(desk.deadline)),
  };
}

/** @type {(changed: () => Promise<void>, signal: AbortSignal) => Row<ClassList>} */
function deskView(changed, signal) {
  const [state, alert, when] = [
    html("p", { role: "status", class: "deadline" }),
    html("p", { role: "alert" }),
    momentInput(null),
  ];
  /** @type {Action} */
  const action = (phrase, act) =>
    askingButton(
      phrase,
      () =>
        act()
          .then(changed)
          .then(() => refill(alert)),
      (why) => refill(alert, why),
    );
  let isOpen = true;
  /** @type {number | null} */
  let shown = null;
  // One button for both, so that it keeps the keyboard.
  const toggle = action("desk.close", () => setOpen(!isOpen, signal));
  const clear = action("desk.clear", () => setDeadline(null, signal));
  const members = [fields(field("desk.deadline", when)), note("time.zone", zoneName())];
  const setIt = async () => {
    const at = momentIn(when);
    const set = () => setDeadline(at, signal).then(changed);
    if (at > serverNow()) return set();
    ask(say("desk.pastIt"), [note("desk.past", fullMoment(at))], "desk.set", set);
  };
  const form = askingForm("desk.set", setIt, members, clear);
  const gone = html("p", { role: "alert", id: "gone" });
  const extensions = rowsView(
    (/** @type {Student} */ student) => student.name,
    (student) => extensionRow(student, action, signal),
  );
  return {
    element: html(
      "div",
      { id: "desk" },
      section(say("desk.deadline"), state, html("div", { class: "tools" }, toggle), alert, gone, note("desk.what"), form),
      section(say("time.more"), note("time.how"), extensions.element),
    ),
    show({ desk, students }) {
      isOpen = desk.open;
      refill(state, deskInWords(desk));
      refill(toggle, say(isOpen ? "desk.close" : "desk.reopen"));
      clear.hidden = !isOpen || desk.deadline === null;
      if (desk.deadline !== shown) when.value = desk.deadline === null ? "" : localText(desk.deadline);
      shown = desk.deadline;
      const without = students.filter((one) => one.hand_in?.gone).map((one) => one.name);
      refill(gone, without.length > 0 && say("desk.gone", without.join(", ")));
      extensions.show(students.filter((one) => one.desk.extended));
    },
  };
}

/** @type {(copies: Copy[]) => HTMLElement} */
const copiesTable = (copies) =>
  table(
    [say("account.name"), `>${say("identical.version")}`, say("identical.at"), ""],
    copies.map((one) => [
      link(["my-bot", one.bot], one.bot),
      one.number,
      moment(one.at),
      one.counts && say("identical.counts"),
    ]),
  );

/** @type {Part} */
export async function handInsPart(node, signal) {
  const [tally, identical] = [html("p"), html("div", { id: "identical" })];
  const refresh = async () => {
    const listed = await classList(signal);
    const handIns = listed.students.map((one) => one.hand_in);
    const [accepted, none] = [handIns.filter((one) => one?.status === "accepted"), handIns.filter((one) => !one)];
    desk.show(listed);
    refill(
      tally,
      say(
        "code.tally",
        number(accepted.length),
        number(handIns.length - accepted.length - none.length),
        number(none.length),
      ),
    );
    refill(
      identical,
      listed.identical.length > 0 ? listed.identical.map(copiesTable) : html("p", null, say("identical.none")),
    );
  };
  const desk = deskView(refresh, signal);
  // A link, so that the browser writes it to disk as it comes.
  const download = html("a", { href: CODE_URL, download: "hand-ins.zip", class: "button main" }, say("code.download"));
  const code = section(say("code.title"), tally, download, note("code.what"));

  await refresh();
  const right = html("div", null, code, section(say("identical.title"), note("identical.what"), identical));
  node.replaceChildren(html("div", { class: "columns" }, desk.element, right));
  await poll(signal, refresh);
}
