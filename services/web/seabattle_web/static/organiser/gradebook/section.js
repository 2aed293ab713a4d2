// The gradebook: what goes into it, its main columns, and the file.

/** @import { Assignment, Contest } from "../../contest/types.js" */
/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { ClassList, Cup, Student, Team } from "../types.js" */

import { titleOf } from "../../contest/naming.js";
import { Grading } from "../../contest/terms.js";
import { Select } from "../../kit/fields.js";
import { Form, valuesOf } from "../../kit/forms.js";
import { Link, Section, Table } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { zoneName } from "../../kit/moments.js";
import { htm, useState } from "../../kit/preact.js";
import "../../ladder/phrases.js";
import { save } from "../../saving.js";
import { moment, number, say, signed } from "../../words.js";
import { AssignmentTabs, chosenAssignment } from "../assignments.js";
import { inAddress, sectionAddress } from "../chosen.js";
import { handInMark, inOrder, ownName, struckMark } from "../marks.js";
import { classList, gradebook, ladderOptions, tournaments } from "../requests.js";
import { Semicolons } from "../spreadsheets.js";
import "./phrases.js";
import { SiteFiles } from "./sites.js";

/** @type {(text: View) => View} */
const subline = (text) => text && htm`<span class="subline">${text}</span>`;

/** @typedef {Record<string, string | null>} Which The assignment, the act, the ladder and the tournament. */
/** @typedef {[heading: string, cell: (student: Student) => View]} Column */

/** @type {() => Column} */
const who = () => [
  say("account.name"),
  (one) => htm`<span class="wraps">
    <${Link} to=${["my-bot", one.player]}>${one.name}<//>${[ownName(one), one.team, struckMark(one)].map(subline)}
  </span>`,
];

/** @type {(student: Student) => View} */
const eloCell = ({ ladder, hand_in: counted }) =>
  typeof ladder?.elo === "number" && [
    signed(ladder.elo),
    subline(ladder.provisional && say("ladder.provisional")),
    subline(ladder.number !== null && ladder.number !== counted?.number && say("grades.ofVersion", ladder.number)),
  ];

/** @type {() => Column[]} */
const ladderColumns = () => [
  [
    `>${say("grades.rank")}`,
    ({ ladder }) => (ladder?.opted_out ? say(ladder.taken_off ? "grades.takenOff" : "grades.optedOut") : ladder?.rank),
  ],
  [`>${say("elo")}`, eloCell],
];

/** @type {() => Column[]} */
const placeColumns = () => [
  [`>${say("grades.place")}`, ({ tournament }) => tournament?.place],
  [`>${say("points")}`, ({ tournament }) => tournament && number(tournament.points)],
];

/** @type {(points: number | null) => View} */
const pointsCell = (points) => (points === null ? htm`<span class="title">—</span>` : number(points));

/**
 * It says whose work a grade is, where that is not her present team's.
 * @type {(student: Student, assignment: string, teams: Team[]) => View}
 */
function gradeCell({ name, grades }, assignment, teams) {
  const { points = null, player = name, struck } = grades[assignment] ?? {};
  const present = teams.find(({ members }) => members.includes(name))?.name ?? name;
  const whose = player === name ? say("grades.own") : (teams.find((one) => one.name === player)?.label ?? player);
  return htm`<span class=${struck ? "ruling" : null}>${pointsCell(points)}</span>
    ${subline(player !== present && whose)}`;
}

/** @type {(assignments: Assignment[], teams: Team[]) => Column[]} */
function pointsColumns(assignments, teams) {
  const graded = assignments.filter(({ most_points: most }) => most !== null);
  const most = graded.reduce((sum, one) => sum + Number(one.most_points), 0);
  /** @type {Column[]} */
  const each = graded.map(({ name, most_points: its }) => [
    `>${name} /\u00a0${number(Number(its))}`,
    (student) => gradeCell(student, name, teams),
  ]);
  if (graded.length < 2) return each;
  return [[`>${say("grades.total")} /\u00a0${number(most)}`, ({ total }) => htm`<b>${pointsCell(total)}</b>`], ...each];
}

/** @type {(listed: ClassList, which: Which) => Column[]} */
function columnsOf({ contest: { assignments }, teams }, { ladder, tournament }) {
  const points = pointsColumns(assignments, teams);
  return [
    who(),
    ...points,
    ...(ladder || points.length === 0 ? ladderColumns() : []),
    ...(tournament || points.length === 0 ? placeColumns() : []),
    ...(assignments.length === 1 ? /** @type {Column[]} */ ([[say("grades.handIn"), handInMark]]) : []),
  ];
}

/**
 * A tournament is replayed to find its places, so they are asked for only when she chooses or a grade is given.
 * @type {(props: {which: Which, contest: Contest}) => View}
 */
function Grades({ which, contest }) {
  const progress = contest.assignments.map(({ frozen, graded, players, struck }) => [frozen, graded, players, struck]);
  const [listed] = useLoad((signal) => classList(signal, which), [JSON.stringify([which, progress])]);
  if (!listed) return null;
  const columns = columnsOf(listed, which);
  const students = contest.most_points === null ? listed.students : inOrder(listed.students);
  const rows = students.map((student) => columns.map(([, cell]) => cell(student)));
  return htm`<div id="grades"><${Table} headings=${columns.map(([heading]) => heading)} rows=${rows} /></div>`;
}

/**
 * Only a finished tournament that stands gives places. The others are listed, so that she sees why hers is not chosen.
 * @type {(cup: Cup) => [string, string, boolean]}
 */
function cupOption({ id, title, started_at, status, annulled }) {
  const unfinished = status !== "finished" && say(status === "cancelled" ? "grades.cancelled" : "grades.unfinished");
  const why = annulled ? say("grades.annulled") : unfinished;
  return [id, `${title || id}, ${why || moment(started_at)}`, Boolean(why)];
}

/** @type {(props: {contest: Contest}) => View} */
export default function Gradebook({ contest }) {
  const [offered] = useLoad((signal) => Promise.all([ladderOptions(signal), tournaments(signal)]));
  const [chosen, setChosen] = useState(/** @type {Values | null} */ (null));
  if (!offered) return null;
  const [ladders, cups, none] = [offered[0], offered[1].map(cupOption), ["", say("grades.none")]];
  const [assignment, asOf] = [chosenAssignment(contest), /^[1-9]\d{0,8}$/.exec(inAddress("as_of") ?? "")?.[0] ?? null];
  const shown = contest.assignments.filter(({ name }) => !assignment || name === assignment);
  const hasPoints = shown.some(({ most_points: most }) => most !== null);
  // Where there are points, they are the grade, and the rest is left out unless she asks for it.
  const newest = { ladder: ladders[0]?.[0] ?? "", tournament: cups.find(([, , isOff]) => !isOff)?.[0] ?? "" };
  const { ladder, tournament } = chosen ?? (hasPoints ? { ladder: "", tournament: "" } : newest);
  const [grades, stem] = [{ assignment, as_of: asOf }, [contest.name, assignment, asOf].filter(Boolean).join("-")];
  const [which, zone] = [{ ...grades, ladder, tournament }, (hasPoints && contest.zone) || zoneName()];

  const download = async (/** @type {Values} */ values) =>
    save(await gradebook({ ...which, zone, semicolons: String("semicolons" in values) }), `gradebook-${stem}.csv`);
  const choose = (/** @type {{currentTarget: HTMLFormElement}} */ event) => setChosen(valuesOf(event.currentTarget));
  const results = htm`<div class="fields">
    <${Select} label=${say("grades.ladder")} name="ladder" options=${[...ladders, none]} value=${ladder} />
    <${Select} label=${say("tournament")} name="tournament" options=${[...cups, none]} value=${tournament} />
  </div>`;
  const old = htm`<p class="deadline">
    ${say("grades.asOf", asOf)} <a href=${sectionAddress("gradebook", { assignment })}>${say("grades.now")}</a>
  </p>`;
  const unfinished = shown
    .filter(({ status, extended }) => status === "grading" || (status === "graded" && extended > 0))
    .map((one) => htm`<div><b>${titleOf(one)}</b><${Grading} assignment=${one} /></div>`);
  return htm`<${AssignmentTabs} section="gradebook" contest=${contest} current=${assignment} orAll
      keeps=${{ as_of: asOf }} />
    <${Section} title=${say("organiser.gradebook")}>
      ${asOf ? old : unfinished}
      <${Form} label=${say("grades.download")} act=${download} onInput=${choose}>
        <p class="note">${say(hasPoints ? "grades.withPoints" : "grades.what", zone)}</p>
        ${hasPoints ? htm`<details><summary>${say("grades.more")}</summary>${results}</details>` : results}
        <${Semicolons} />
      <//>
      ${hasPoints && htm`<${SiteFiles} which=${grades} stem=${`gradebook-${stem}`} />`}
      <${Grades} which=${which} contest=${contest} />
    <//>`;
}
