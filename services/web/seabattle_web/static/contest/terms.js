// An assignment as a card: when it is due, what it asks, and how far its grading has got.

/** @import { View } from "../kit/preact.js" */
/** @import { Assignment, Check, Terms } from "./types.js" */

import { Link, dotted } from "../kit/lists.js";
import { Moment, fromNow } from "../kit/moments.js";
import { htm } from "../kit/preact.js";
import { number, say, term } from "../words.js";
import { pointsInWords, rulesName, titleOf } from "./naming.js";

/** @type {(terms: Terms) => string} */
export const playInWords = ({ rules, move_ms, game_ms, built_ins }) =>
  dotted(
    rules.map((one) => term("rules", rulesName(one))).join(", "),
    say("terms.move", number(move_ms / 1000)),
    game_ms && say("terms.game", number(game_ms / 1000)),
    typeof built_ins === "boolean" && say(built_ins ? "terms.builtIns" : "terms.noBuiltIns"),
  );

/** @type {(check: Check) => string} */
export const checkInWords = ({ wins, games, rival }) => say("terms.check", number(wins), number(games), rival);

/** @type {(above: Record<string, number>) => string} */
export function marksInWords(above) {
  const marks = Object.entries(above).sort(([, one], [, other]) => one - other);
  const each = marks.map(([rival, points]) => `${rival} — ${pointsInWords(points)}`).join(", ");
  return `${each}. ${marks.length > 1 ? say("terms.bestMark") : ""}`;
}

/**
 * One thing that gives points. `worth` stands to its right.
 * @type {(props: {task: string, worth: View, children?: View}) => View}
 */
export const Task = ({ task, worth, children }) =>
  htm`<li><div class="task"><div>${task}</div><div class="worth">${worth}</div></div>${children}</li>`;

/**
 * `worth` takes the place of its most points, and `mark` follows its deadline.
 * @type {(props: {terms: Terms, worth?: View, mark?: View, children: View}) => View}
 */
export function Card({ terms, worth, mark, children }) {
  const { name, status, opens, deadline, most_points: most } = terms;
  /** @type {(label: string, at: number, after?: View) => View} */
  const when = (label, at, after) => htm`<p>${label}: <${Moment} at=${at} /> (${fromNow(at)})${after}</p>`;
  return htm`<article class="assignment" data-name=${name}>
    <div class="head">
      <h3>${titleOf(terms)}</h3>
      <span class=${`stage ${status}`}>${say(`stage.${status}`)}</span>
      <b class="worth">${worth ?? (most !== null && pointsInWords(most))}</b>
    </div>
    ${status === "upcoming" && opens && when(say("due.opens"), opens)}
    ${deadline === null ? htm`<p>${say("due.none")}</p>` : when(say("deadline"), deadline, mark)}
    ${terms.rules.length > 0 && htm`<p class="note">${playInWords(terms)}</p>`}
    ${children}
  </article>`;
}

/** @type {(props: {assignment: Assignment}) => View} */
export function Grading({ assignment: { status, graded, extended, ladder, players } }) {
  const [done, hasBegun] = [say("grading.done", number(graded), number(players)), status.startsWith("grad")];
  const isHeld = status === "grading" && extended > 0 && Object.keys(ladder?.above ?? {}).length > 0;
  return htm`<div class="grading-progress" role="status">
    ${hasBegun && players > 0 && htm`<progress max=${players} value=${graded} aria-hidden="true" />`}
    ${dotted(hasBegun && done, extended > 0 && say("grading.extended", number(extended)))}
    ${isHeld && htm`<p class="note">${say("grading.awaitsAll")}</p>`}
  </div>`;
}

/** @type {(props: {assignment: Assignment}) => View} */
export function PublicCard({ assignment }) {
  const { checks, ladder, ladder_name: ladderName } = assignment;
  const marks = Object.values(ladder?.above ?? {});
  return htm`<${Card} terms=${assignment}>
    <ul class="tasks">
      ${checks.map((one) => htm`<${Task} task=${checkInWords(one)} worth=${pointsInWords(one.points)} />`)}
      ${
        marks.length > 0 &&
        htm`<${Task} task=${say("terms.marks")} worth=${pointsInWords(Math.max(...marks))}>
          <p class="note">${marksInWords(ladder?.above ?? {})}</p>
        <//>`
      }
    </ul>
    ${ladderName && htm`<p><${Link} to=${["ladders", ladderName]}>${say("terms.ladder")} →<//></p>`}
    <${Grading} assignment=${assignment} />
  <//>`;
}
