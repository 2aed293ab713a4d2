// A question that says what the arena's rehearsal of an act would change. It never does more than it has said.

/** @import { Contest } from "../contest/types.js" */
/** @import { Question } from "../kit/dialogue.js" */
/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Namer } from "./marks.js" */
/** @import { GradeChange, How } from "./types.js" */

import { Losses, ReasonField } from "../kit/dialogue.js";
import { someOf } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { Refusal, orRefusal } from "../requests.js";
import { number, say } from "../words.js";
import { assignmentTitle } from "./assignments.js";
import "./phrases.js";

/**
 * @template T What the arena answers, to the rehearsal and to the act.
 * @typedef {object} Rehearsed
 * @property {string} title
 * @property {string} label
 * @property {(values: Values, how: How) => Promise<T>} send
 * @property {() => Promise<unknown>} changed
 * @property {(values: Values, outcome: T) => unknown[]} linesOf
 * @property {(outcome: T, told: T | null) => string | false} [newsIn] What she must be told before it is done.
 *   Unless this is given, it is any line that she has not been shown.
 * @property {string} [harmless] Stands in for the lines, where there are none.
 * @property {(values: Values) => View} [fields]
 * @property {Values} [first] What the fields begin with.
 * @property {View} [reason] The field for it.
 * @property {boolean} [isGrave]
 */

/** @type {<T>(props: {act: Rehearsed<T>, values: Values, shown: (outcome: T) => void}) => View} */
function Rehearsal({ act: { send, linesOf, harmless }, values, shown }) {
  const inputs = [JSON.stringify({ ...values, reason: null })];
  const [outcome] = useLoad(() => send(values, { dry_run: true }).catch(orRefusal), inputs);
  if (outcome && !(outcome instanceof Refusal)) shown(outcome);
  const lines = outcome instanceof Refusal ? [outcome.message] : outcome ? linesOf(values, outcome) : [];
  return htm`<${Losses} role="status" lines=${outcome && !lines.some(Boolean) ? [harmless] : lines} />`;
}

/**
 * @template T
 * @param {Rehearsed<T>} rehearsed
 * @returns {Question}
 */
export function rehearsedQuestion(rehearsed) {
  const { title, label, send, changed, linesOf, newsIn, fields, first, isGrave } = rehearsed;
  const { reason = htm`<${ReasonField} />` } = rehearsed;
  /** @type {T | null} */
  let told = null;
  /** @type {(values: Values, outcome: T) => string | false} */
  const unread = (values, outcome) => {
    const read = told ? linesOf(values, told) : [];
    const lines = linesOf(values, outcome).filter((line) => line && !read.includes(line));
    return lines.length > 0 && say("ruling.unread", lines.join("\n"));
  };
  const act = async (/** @type {Values} */ typed) => {
    const values = { ...first, ...typed };
    // A deadline may have passed while she read, or she was quicker than the rehearsal.
    const outcome = await send(values, { dry_run: true });
    const news = newsIn ? newsIn(outcome, told) : unread(values, outcome);
    told = outcome;
    if (news) throw new Refusal(news);
    await send(values, { reason: values.reason?.trim() || null });
    await changed();
  };
  const inside = (/** @type {Values} */ typed) => {
    const values = { ...first, ...typed };
    return htm`${fields?.(values)}
      <${Rehearsal} act=${rehearsed} values=${values} shown=${(/** @type {T} */ outcome) => (told = outcome)} />
      ${reason}`;
  };
  return { title, label, act, fields: inside, isGrave };
}

/**
 * A line for all whose points change alike, as team-mates' do.
 * @type {(grades: GradeChange[], contest: Contest, who: Namer) => string[]}
 */
export function gradeLines(grades, contest, who) {
  /** @type {Map<string, string[]>} */
  const alike = new Map();
  for (const { account, assignment, before, after } of grades) {
    const [from, to] = [before, after].map((points) => (points === null ? say("ruling.ungraded") : number(points)));
    const change = say("ruling.points", assignmentTitle(contest, assignment), from, to);
    alike.set(change, [...(alike.get(change) ?? []), who(account)]);
  }
  return [...alike].map(([change, people]) => `${someOf(people.sort())}: ${change}`);
}
