// Who is to play in a tournament, and the ladder that seeds them.

/** @import { Student } from "./types.js" */

import { html, refill } from "../dom.js";
import { field, fields, input, menu, tick, wholeNumber } from "../my-bot/forms.js";
import { BUILT_INS } from "../my-bot/naming.js";
import { askingButton, button } from "../play/buttons.js";
import { number, say } from "../words.js";
import { classList } from "./requests.js";
import { handInMark } from "./students.js";

const [FINALISTS, MOST_BOTS] = [8, 1024];

/** @type {(student: Student) => boolean} */
const isAccepted = (student) => student.hand_in?.status === "accepted";

/**
 * Any change of who plays is an `input` event.
 * @param {Student[]} students
 * @param {string[][]} ladders
 * @param {AbortSignal} signal
 */
export function entrantsView(students, ladders, signal) {
  const accounts = students.map((one) => input({ type: "checkbox", value: `@${one.name}`, checked: isAccepted(one) }));
  const builtIns = BUILT_INS.map((value) => input({ type: "checkbox", value }));
  const [legend, alert, top] = [html("legend"), html("p", { role: "alert" }), wholeNumber(2, MOST_BOTS, FINALISTS)];
  const ladder = menu([["", say("plan.unseeded")], ...ladders]);

  const bots = () => [...accounts, ...builtIns].filter((box) => box.checked).map((box) => box.value);
  /** @param {(student: Student) => boolean} plays */
  const choose = (plays) => {
    accounts.forEach((box, place) => (box.checked = plays(students[place])));
    element.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const chooseBest = async () => {
    refill(alert);
    const rated = (await classList(signal, { ladder: ladder.value })).students.filter(
      (one) => typeof one.ladder?.elo === "number",
    );
    const best = rated
      .sort((one, other) => Number(other.ladder?.elo) - Number(one.ladder?.elo))
      .slice(0, top.valueAsNumber);
    choose(({ name }) => best.some((one) => one.name === name));
  };
  const chooser = askingButton("plan.chooseTop", chooseBest, (why) => refill(alert, why));
  top.addEventListener("change", () => chooser.click());
  const finalists = fields(field("plan.top", top), chooser);
  const draw = () => {
    refill(legend, say("plan.entrants", number(bots().length)));
    finalists.hidden = top.disabled = !ladder.value;
  };
  const boxes = [
    builtIns.map((box) => tick(box, box.value, " ", html("span", { class: "title" }, say("plan.builtIn")))),
    accounts.map((box, place) => tick(box, box.value, " ", handInMark(students[place]))),
  ];
  const choices = html(
    "div",
    { class: "tools" },
    button("plan.accepted", () => choose(isAccepted)),
    button("plan.everybody", () => choose(() => true)),
    button("plan.nobody", () => choose(() => false)),
  );
  const seeding = ladders.length > 0 && [fields(field("plan.seeding", ladder)), finalists];
  /** @type {HTMLElement} */
  const element = html(
    "fieldset",
    { id: "entrants", oninput: draw },
    legend,
    choices,
    html("div", { class: "ticks" }, boxes),
    seeding,
    alert,
  );
  draw();
  return { element, bots, ladder };
}
