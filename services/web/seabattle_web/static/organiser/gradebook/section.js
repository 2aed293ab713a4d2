// The gradebook: what goes into it, its main columns, and the file.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Cup, Student } from "../types.js" */

import { Select } from "../../kit/fields.js";
import { Form, valuesOf } from "../../kit/forms.js";
import { Link, Section, Table } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { zoneName } from "../../kit/moments.js";
import { htm, useState } from "../../kit/preact.js";
import "../../ladder/phrases.js";
import { save } from "../../saving.js";
import { moment, number, say, signed } from "../../words.js";
import { handInMark } from "../marks.js";
import { classList, gradebook, ladderOptions, tournaments } from "../requests.js";
import { Semicolons } from "../spreadsheets.js";
import "./phrases.js";

const MOST_OFFERED = 200;

/** @type {(text: View) => View} */
const subline = (text) => text && htm`<span class="subline">${text}</span>`;

/** @type {(student: Student) => View[]} */
function cellsOf(student) {
  const { name, ladder, tournament } = student;
  return [
    htm`<span class="wraps"><${Link} to=${["my-bot", name]}>${name}<//>${subline(student.full_name)}</span>`,
    ladder?.opted_out ? say(ladder.taken_off ? "grades.takenOff" : "grades.optedOut") : ladder?.rank,
    typeof ladder?.elo === "number" && [
      signed(ladder.elo),
      subline(ladder.provisional && say("ladder.provisional")),
      subline(
        ladder.number !== null && ladder.number !== student.hand_in?.number && say("grades.ofVersion", ladder.number),
      ),
    ],
    tournament?.place,
    tournament && number(tournament.points),
    handInMark(student),
  ];
}

/**
 * A tournament is replayed to find its places, so they are asked for only when she chooses.
 * @type {(props: {ladder: string, tournament: string}) => View}
 */
function Grades({ ladder, tournament }) {
  const [listed] = useLoad((signal) => classList(signal, { ladder, tournament }), [ladder, tournament]);
  const results = ["grades.rank", "elo", "grades.place", "points"].map((phrase) => `>${say(phrase)}`);
  const headings = [say("account.name"), ...results, say("grades.handIn")];
  return htm`<div id="grades">
    ${listed && htm`<${Table} headings=${headings} rows=${listed.students.map(cellsOf)} />`}
  </div>`;
}

/**
 * Only a finished tournament gives places. The others are listed too, so that she sees why hers is not chosen.
 * @type {(cup: Cup) => [string, string, boolean]}
 */
function cupOption({ id, title, started_at, status }) {
  const why = status !== "finished" && say(status === "cancelled" ? "grades.cancelled" : "grades.unfinished");
  return [id, `${title || id}, ${why || moment(started_at)}`, Boolean(why)];
}

/** @param {Values} values */
const download = async (values) =>
  save(await gradebook({ ...values, zone: zoneName(), semicolons: String("semicolons" in values) }), "gradebook.csv");

export default function Gradebook() {
  const [offered] = useLoad((signal) =>
    Promise.all([ladderOptions(signal), tournaments({ limit: MOST_OFFERED }, signal)]),
  );
  const [chosen, setChosen] = useState(/** @type {Values | null} */ (null));
  if (!offered) return null;
  const [[ladders, cups], none] = [offered, ["", say("grades.none")]];
  const first = { ladder: ladders[0]?.[0] ?? "", tournament: cups.find((cup) => cup.status === "finished")?.id ?? "" };
  const choose = (/** @type {{currentTarget: HTMLFormElement}} */ event) => setChosen(valuesOf(event.currentTarget));
  return htm`<${Section} title=${say("organiser.gradebook")}>
    <${Form} label=${say("grades.download")} act=${download} onInput=${choose}>
      <p class="note">${say("grades.what", zoneName())}</p>
      <div class="fields">
        <${Select} label=${say("grades.ladder")} name="ladder" options=${[...ladders, none]} />
        <${Select} label=${say("tournament")} name="tournament" options=${[...cups.map(cupOption), none]} />
      </div>
      <${Semicolons} />
    <//>
    <${Grades} ...${chosen ?? first} />
  <//>`;
}
