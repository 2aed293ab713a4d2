// How the latest hand-in is doing, which version plays, and the open ladders that they stay off.

/** @import { View } from "../kit/preact.js" */
/** @import { Absence, OwnAssignment, Version } from "./types.js" */
/** @import { GoIn } from "./version-log.js" */

import { hashMark } from "../hashes.js";
import { Drawn } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import { say } from "../words.js";
import { Preview } from "./coursework.js";
import { failureInWords } from "./naming.js";
import { VersionLog } from "./version-log.js";

/** @typedef {{number: number, newest: number}} Repeat */

/**
 * Files that the arena has already make no new version. Theirs is shown until anything newer comes.
 * @type {(sent: Version, known: Version[]) => Repeat}
 */
export function repeatOf({ number, version }, known) {
  const newest = known[0]?.number ?? 0;
  const had = known.some((one) => one.version === version && one.number === number && one.status === "accepted");
  return { number: had || number < newest ? number : 0, newest };
}

/** @type {(number: number, absence: Absence) => View} */
function absenceLine(number, { ladder, check, instead }) {
  const why = check
    ? [htm`<span class="rejected">${say("off.stays", number, ladder)}</span>`, ` ${failureInWords(check)}`]
    : say("off.waits", number, ladder);
  const problem = check?.problem && htm`<span class="note" lang="en"> (${check.problem})</span>`;
  return htm`<p class="absence">${why}${problem}${instead !== null && ` ${say("off.instead", instead)}`}</p>`;
}

/**
 * It tells of `latest`, the hash of what was handed in or gone back to last.
 * @type {(props: {bot: string, versions: Version[], latest: string | null, repeat: Repeat,
 *   assignment?: OwnAssignment, goIn?: GoIn, children?: View}) => View}
 */
export function Latest({ bot, versions, latest, repeat, assignment, goIn, children }) {
  const shown = versions.find(({ version }) => version === latest) ?? versions[0];
  const chosen = versions.find((one) => one.chosen);
  const repeated = versions[0].number === repeat.newest && shown.number === repeat.number;
  const playing = chosen
    ? htm`${say("latest.plays", chosen.number, bot)} <${Drawn} tag="span" content=${hashMark(chosen.version)} />`
    : say("latest.nonePlays");
  return htm`<section id="latest">
    <div role="status">
      <p>${repeated && `${say("latest.same", shown.number)} `}${playing}</p>
      <h2 class=${shown.status}>${say(`latest.${shown.status}`, shown.number)}</h2>
      ${assignment?.hand_in?.version === shown.version && htm`<${Preview} assignment=${assignment} />`}
      ${[...new Set([shown, chosen])].map((one) => one?.stays_off.map((absence) => absenceLine(one.number, absence)))}
    </div>
    ${children}
    <${VersionLog} bot=${bot} version=${shown} goIn=${goIn} />
  </section>`;
}
