// An author's assignments: what is due, which version counts, how it would do, and what it has earned.

/** @import { View } from "../kit/preact.js" */
/** @import { Coursework, OwnAssignment, OwnCheck } from "./types.js" */

import { pointsInWords, titleOf } from "../contest/naming.js";
import { Card, Task, checkInWords, marksInWords } from "../contest/terms.js";
import { hashMark } from "../hashes.js";
import { Drawn, Link, Section, dotted } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import { careerAddress } from "../ladder/naming.js";
import { moment, number, say, signed } from "../words.js";
import { failureInWords } from "./naming.js";
import "./phrases.js";

// No number of games makes a result certain.
const SURE = 0.99;

/** @type {(earned: number | null, most: number) => View} */
const worthOf = (earned, most) =>
  earned === null ? pointsInWords(most) : htm`<b>${say("own.earned", number(earned), number(most))}</b>`;

/** @type {(chance: number) => string} */
function chanceInWords(chance) {
  const share = number(Math.min(SURE, Math.max(1 - SURE, chance)), { style: "percent" });
  return chance > SURE ? say("own.over", share) : chance < 1 - SURE ? say("own.under", share) : share;
}

/** @type {(check: OwnCheck) => string | null} */
const previewInWords = ({ preview }) =>
  preview && say("own.preview", number(preview.wins), number(preview.games), chanceInWords(preview.chance));

/**
 * What the version that counts would earn, for beneath its verdict.
 * @type {(props: {assignment: OwnAssignment}) => View}
 */
export function Preview({ assignment }) {
  const [{ checks, previewing, status }, title] = [assignment, titleOf(assignment)];
  if (checks.length === 0 || status !== "open" || assignment.struck) return null;
  if (previewing) return htm`<p id="would-earn">${say("own.trying", title)}</p>`;
  if (checks.some(({ preview }) => !preview)) return null;
  const passed = checks.filter(({ preview, wins, games }) => preview && preview.wins * games >= wins * preview.games);
  const sum = (/** @type {OwnCheck[]} */ some) => number(some.reduce((all, { points }) => all + points, 0));
  // The checks are played apart, so their chances multiply.
  const holds = checks.reduce(
    (all, one) => all * (passed.includes(one) ? Number(one.preview?.chance) : 1 - Number(one.preview?.chance)),
    1,
  );
  return htm`<p id="would-earn">
    <b>${say("own.wouldEarn", title, sum(passed), sum(checks))}</b> ${say("own.holds", chanceInWords(holds))}
  </p>`;
}

/** @type {(props: {check: OwnCheck, assignment: OwnAssignment}) => View} */
function CheckTask({ check, assignment }) {
  const { match, won, games, earned, points } = check;
  const played = won === null ? say("own.playing") : say("own.won", number(won), number(games));
  const replay = match && htm`${played} <${Link} to=${["tournaments", match]}>${say("own.replay")}<//>`;
  const note = replay || (assignment.points === null && !assignment.struck && previewInWords(check));
  return htm`<${Task} task=${checkInWords(check)} worth=${worthOf(assignment.struck ? null : earned, points)}>
    ${note && htm`<p class="note">${note}</p>`}
  <//>`;
}

/** @type {(props: {ladder: NonNullable<OwnAssignment["ladder"]>, assignment: OwnAssignment}) => View} */
function LadderTask({ ladder, assignment: { player: bot, struck } }) {
  const { name, above, marks, matches, taken_off: isOff } = ladder;
  const [elo, earned] = struck ? [null, null] : [ladder.elo, ladder.earned];
  const others = Object.entries(marks).map(([rival, rating]) => `${rival} ${signed(rating)}`);
  const rated = isOff ? say("own.takenOff") : elo !== null && dotted(say("own.elo", signed(elo)), ...others);
  const links = [
    name && htm`<${Link} to=${["ladders", name]}>${say("terms.ladder")}<//>`,
    name && elo !== null && matches.length === 0 && htm`<a href=${careerAddress(name, bot)}>${say("own.career")}</a>`,
    matches.map((id, place) => htm`<${Link} to=${["tournaments", id]}>${say("own.match", place + 1)}<//>${" "}`),
  ];
  const worths = Object.values(above);
  if (worths.length === 0) return name && htm`<li><div>${links}</div></li>`;
  return htm`<${Task} task=${say("terms.marks")} worth=${worthOf(earned, Math.max(...worths))}>
    <p class="note">${marksInWords(above)}</p>
    ${rated && htm`<p class="note">${rated}</p>`}
    ${matches.length > 0 && htm`<p class="note">${say("own.late")}</p>`}
    <p class="note">${links}</p>
  <//>`;
}

/** @type {(assignment: OwnAssignment) => View} */
function countedLine({ hand_in: counted, frozen, status }) {
  const isPast = status !== "open" && status !== "upcoming";
  if (!counted) return say(isPast ? "own.nothing" : "own.nothingYet");
  const state = counted.gone ? "gone" : counted.status === "accepted" && frozen ? "frozen" : counted.status;
  return htm`${say(`counts.${state === "building" ? "waiting" : state}`, counted.number)}${" "}
    <span class="note">
      <${Drawn} tag="span" content=${hashMark(counted.version)} />
      ${` · ${dotted(moment(counted.at), counted.late && say("own.byOrganiser"))}`}
    </span>`;
}

/** @typedef {{acting: string, person: string}} Whose `acting` is her present team, or else her own account. */

/** @type {(props: {assignment: OwnAssignment} & Whose) => View} */
function OwnCard({ assignment, acting, person }) {
  const { checks, ladder, points, most_points: most, extended, failed_check: failed, player, struck } = assignment;
  const mark = extended && htm`${" "}<span class="plays">${say("own.extended")}</span>`;
  return htm`<${Card} terms=${assignment} worth=${most === null ? null : worthOf(points, most)} mark=${mark}>
    ${player !== acting && htm`<p>${say(player === person ? "own.alone" : "own.inOtherTeam", player)}</p>`}
    <p class=${struck ? "ruled-out" : "counted"}>${struck ? say("own.struck") : countedLine(assignment)}</p>
    ${failed && htm`<p class="rejected">${failureInWords(failed)} ${assignment.frozen || say("own.handInAgain")}</p>`}
    <ul class="tasks">
      ${checks.map((check) => htm`<${CheckTask} check=${check} assignment=${assignment} />`)}
      ${ladder && htm`<${LadderTask} ladder=${ladder} assignment=${assignment} />`}
    </ul>
  <//>`;
}

/** @type {(props: {coursework: Coursework, person: string}) => View} */
export function Assignments({ coursework: { contest, title, assignments, total, most_points: most, team }, person }) {
  const acting = team?.name ?? person;
  return htm`<${Section} id="assignments" title=${say("assignments")}>
    <p>
      <${Link} to=${["contests", contest]}>${title || contest}<//>
      ${most !== null && htm`${" · "}<b id="total">${say("own.total", number(total ?? 0), number(most))}</b>`}
    </p>
    ${assignments.map((one) => htm`<${OwnCard} key=${one.name} assignment=${one} acting=${acting} person=${person} />`)}
    ${most !== null && htm`<p class="note">${say("own.public", acting)}</p>`}
  <//>`;
}
