// The list of contests, or all that is public of one.

/** @import { Contest, Contests } from "../contest/types.js" */
/** @import { View } from "../kit/preact.js" */

import { get, path } from "../api.js";
import { HouseRules, houseRulesAddress, useHouseRules } from "../contest/house-rules.js";
import { contestsTable } from "../contest/list.js";
import { isInUse, pointsInWords, titleOf } from "../contest/naming.js";
import { Rulings } from "../contest/rulings.js";
import { PublicCard } from "../contest/terms.js";
import { Drawn, Link, Section, dotted } from "../kit/lists.js";
import { useLoad, usePoll } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { laddersOf, laddersTable } from "../ladder/list.js";
import { addressOf } from "../organiser/addresses.js";
import { number, say } from "../words.js";

function ContestList() {
  /** @type {[Contests | undefined, unknown]} */
  const [found] = usePoll((signal) => get(path("contests"), null, signal));
  return htm`<h1>${say("contests")}</h1>
    <p>${say("contest.about")}</p>
    <${Drawn} content=${found && contestsTable(found.contests.filter(isInUse))} />`;
}

/** @type {(props: {name: string}) => View} */
const Audit = ({ name }) => htm`<${Section} id="audit" title=${say("audit.title")}>
  <p>${say("audit.what")}</p>
  <pre class="printout">seabattle audit verify "${addressOf(`contests/${name}`)}"</pre>
  <p class="note">${say("audit.file")}</p>
  <p><a href=${`${path("contests", name, "export")}?proofs=true`} download="">${say("download")}</a></p>
<//>`;

/** @type {(props: {name: string}) => View} */
function OneContest({ name }) {
  const [found] = usePoll(
    (signal) => Promise.all([get(path("contests", name), null, signal), laddersOf(name, signal)]),
    [name],
  );
  if (!found) return null;
  const [contest, ladders] = found;
  /** @type {Contest} */
  const { accounts, assignments, most_points: most, zone } = contest;
  const facts = dotted(
    say("contest.accounts", number(accounts)),
    most !== null && say("contest.most", pointsInWords(most)),
    zone && say("contest.zone", zone),
  );
  const itsLadders = htm`<${Section} title=${say("ladders")}><${Drawn} content=${laddersTable(ladders)} /><//>`;
  return htm`<h1>${titleOf(contest)}</h1>
    <p>${facts}</p>
    <p><${Link} class="button main" to=${["my-bot"]}>${say("contest.handIn")} →<//></p>
    <div class="columns">
      <${Section} title=${say("assignments")}>
        ${assignments.map((one) => htm`<${PublicCard} key=${one.name} assignment=${one} />`)}
      <//>
      <div>
        <${HouseRules} contest=${name}><p><a href=${houseRulesAddress(name)}>${say("houseRules.whole")} →</a></p><//>
        <${Rulings} contest=${contest} />
        ${ladders.length > 0 && itsLadders}
        ${isInUse(contest) && htm`<${Audit} name=${name} />`}
      </div>
    </div>`;
}

/** @type {(props: {name: string}) => View} */
function WholeHouseRules({ name }) {
  const [contest] = useLoad((signal) => get(path("contests", name), null, signal), [name]);
  const text = useHouseRules(name);
  if (!contest || text === undefined) return null;
  return htm`<p class="actions"><${Link} to=${["contests", name]}>← ${titleOf(contest)}<//></p>
    <h1>${say("houseRules")}</h1>
    <div class="house-rules">${text || say("houseRules.none")}</div>`;
}

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export function contestsPage(main, { id, query, signal }) {
  const Shown = id ? (query.has("house-rules") ? WholeHouseRules : OneContest) : ContestList;
  return showScreen(main, "contest", htm`<${Shown} name=${id} />`, signal);
}
