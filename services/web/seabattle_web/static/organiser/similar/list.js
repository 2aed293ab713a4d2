// The pairs, most alike first, and the versions that could not be compared.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Namer } from "../marks.js" */
/** @import { Pair, Uncompared } from "./types.js" */

import { Button } from "../../kit/forms.js";
import { Row, Rows, Section } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { number, say } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { struckFrom } from "../jury/acts.js";
import { namesOf, shareOf, whoWasFirst } from "./naming.js";
import "./phrases.js";
import { similarPairs } from "./requests.js";

/** @typedef {{contest: Contest, assignment: string | null, who: Namer}} Props */

const PAGE = 50;

/** @type {(props: Props & {pair: Pair}) => View} */
function PairRow({ pair, contest, assignment, who }) {
  const [[bot, other], names] = [pair.bots, namesOf(pair, contest.name, who)];
  const address = sectionAddress("similar", { assignment, bot, other, built_in: pair.sides[1].contest ? null : true });
  const ours = pair.sides.filter((one) => one.contest === contest.name);
  const struck = ours.filter((one) => struckFrom(contest, one.bot, one.assignments));
  const ruled = struck.length > 0 && say("similar.struck", struck.map(({ bot: name }) => who(name)).join(", "));
  const facts = htm`<b class="share">${shareOf(pair.share)}</b> ${names}
    ${ruled && htm`<div><b class="ruling">${ruled}</b></div>`}`;
  return htm`<${Row} facts=${facts} note=${whoWasFirst(pair, who)} of=${names}>
    <a href=${address}>${say("similar.open")}</a>
  <//>`;
}

/** @type {(props: {all: Uncompared[], who: Namer}) => View} */
const Gaps = ({ all, who }) =>
  ["partly", "unread", "common", "little"].map((why) => {
    const names = all.filter((one) => one.why === why).map((one) => `${who(one.bot)}: ${one.number}`);
    if (names.length === 0) return null;
    return htm`<details>
      <summary>${say(`uncompared.${why}`, number(names.length))}</summary>
      <p>${names.sort().join(", ")}</p>
    </details>`;
  });

/** @type {(props: Props) => View} */
export function PairList(props) {
  const [{ assignment, who }, contest] = [props, props.contest.name];
  // It is not polled, since each new hand-in would have the arena compare them all again.
  const [found] = useLoad((signal) => similarPairs({ contest, assignment }, signal), [contest, assignment]);
  const [most, setMost] = useState(PAGE);
  const { pairs = [], unlisted = 0, uncompared = [] } = found ?? {};
  const rows = pairs.slice(0, most).map((pair, place) => htm`<${PairRow} key=${place} pair=${pair} ...${props} />`);
  const more = htm`<p><${Button} label=${say("similar.more")} onClick=${() => setMost(2 * most)} /></p>`;
  return htm`<${Section} id="similar" title=${say("organiser.similar")}>
    <p>${say("similar.innocent")}</p>
    <p class="note">${say("similar.how")}</p>
    <p role="status">
      ${found ? say("similar.compared", number(found.versions), number(found.others)) : say("similar.comparing")}
    </p>
    ${found && (rows.length > 0 ? htm`<${Rows}>${rows}<//>` : htm`<p>${say("similar.none")}</p>`)}
    ${pairs.length > most ? more : unlisted > 0 && htm`<p>${say("similar.unlisted", number(unlisted))}</p>`}
    <${Gaps} all=${uncompared} who=${who} />
  <//>`;
}
