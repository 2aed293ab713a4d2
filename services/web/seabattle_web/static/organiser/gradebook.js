// The gradebook: what goes into it, its main columns, and the file.

/** @import { Cup, Part, Student } from "./types.js" */

import { html, link, refill, section, table } from "../dom.js";
import { askingForm, field, fields, menu, note } from "../my-bot/forms.js";
import { save } from "../my-bot/saving.js";
import { moment, number, say, signed } from "../words.js";
import { zoneName } from "./moments.js";
import { classList, gradebook, ladderOptions, tournaments } from "./requests.js";
import { semicolonChoice } from "./spreadsheets.js";
import { handInMark } from "./students.js";

const MOST_OFFERED = 200;

/** @type {(students: Student[]) => HTMLElement} */
function gradesTable(students) {
  const results = ["grades.rank", "elo", "grades.place", "points"].map((phrase) => `>${say(phrase)}`);
  const rows = students.map((one) => [
    html(
      "span",
      { class: "wraps" },
      link(["my-bot", one.name], one.name),
      html("span", { class: "subline" }, one.full_name),
    ),
    one.ladder?.opted_out ? say(one.ladder.taken_off ? "grades.takenOff" : "grades.optedOut") : one.ladder?.rank,
    typeof one.ladder?.elo === "number" && [
      signed(one.ladder.elo),
      one.ladder.provisional && html("span", { class: "subline" }, say("ladder.provisional")),
      one.ladder.number !== null &&
        one.ladder.number !== one.hand_in?.number &&
        html("span", { class: "subline" }, say("grades.ofVersion", one.ladder.number)),
    ],
    one.tournament?.place,
    one.tournament && number(one.tournament.points),
    handInMark(one),
  ]);
  return table([say("account.name"), ...results, say("grades.handIn")], rows);
}

/**
 * Only a finished tournament gives places. The others are listed too, so that she sees why hers is not chosen.
 * @type {(cups: Cup[], none: string[]) => HTMLSelectElement}
 */
function tournamentMenu(cups, none) {
  const options = cups.map(({ id, title, started_at, status }) => {
    const why = status !== "finished" && say(status === "cancelled" ? "grades.cancelled" : "grades.unfinished");
    return html("option", { value: id, disabled: Boolean(why) }, `${title || id}, ${why || moment(started_at)}`);
  });
  return html("select", null, options, html("option", { value: none[0] }, none[1]));
}

/** @type {Part} */
export async function gradebookPart(node, signal) {
  const [ladders, cups] = await Promise.all([ladderOptions(signal), tournaments({ limit: MOST_OFFERED }, signal)]);
  const none = ["", say("grades.none")];
  const ladder = menu([...ladders, none]);
  const tournament = tournamentMenu(cups, none);
  const [semicolons, preview] = [semicolonChoice(), html("div", { id: "grades" })];
  const results = () => ({ ladder: ladder.value, tournament: tournament.value });
  const download = async () => {
    const wanted = { ...results(), zone: zoneName(), semicolons: String(semicolons.box.checked) };
    save(await gradebook(wanted, signal), "gradebook.csv");
  };
  const choices = fields(field("grades.ladder", ladder), field("tournament", tournament));
  const form = askingForm("grades.download", download, [note("grades.what", zoneName()), choices, semicolons.element]);
  node.replaceChildren(section(say("organiser.gradebook"), form, preview));

  // A tournament is replayed to find its places, so they are asked for only when she chooses.
  for (;;) {
    const chosen = new Promise((resolve) => choices.addEventListener("input", resolve, { once: true, signal }));
    refill(preview, gradesTable((await classList(signal, results())).students));
    await chosen;
  }
}
