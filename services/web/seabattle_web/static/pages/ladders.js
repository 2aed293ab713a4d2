// The list of ladders, one ladder's table, or with `?bot=` one bot's versions there.

/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */

import { get, NotFound, path } from "../api.js";
import { Drawn } from "../kit/lists.js";
import { usePoll } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { showScreen } from "../kit/screen.js";
import { currentSession, runs } from "../kit/session.js";
import { BotCareer } from "../ladder/career.js";
import { UnexplainedPairings, basisOf } from "../ladder/closing.js";
import { Opting, Steering } from "../ladder/controls.js";
import { LadderForm } from "../ladder/form.js";
import { laddersOf, laddersTable } from "../ladder/list.js";
import { factsOf } from "../ladder/naming.js";
import { ladderStandings } from "../ladder/standings.js";
import { withQuery } from "../requests.js";
import { say } from "../words.js";

/** @type {(props: {contest: string | null, session: Session | null}) => View} */
function Ladders({ contest, session }) {
  const [found] = usePoll((signal) => laddersOf(contest, signal), [contest]);
  const back = htm`<p><a href=${withQuery("#/organiser", { contest })}>← ${say("organiser")}</a></p>`;
  const meant = contest ?? session?.staff_of ?? null;
  return htm`<h1>${say("ladders")}${contest && htm`<small> ${contest}</small>`}</h1>
    ${contest && runs(session, contest) && back}
    <p>${say("ladder.about")}</p>
    <${Drawn} content=${found && laddersTable(found)} />
    ${runs(session, meant) && htm`<${LadderForm} contest=${meant} />`}`;
}

/** @type {(props: {ladder: string, session: Session | null}) => View} */
function Ladder({ ladder, session }) {
  const [report, reload] = usePoll((signal) => get(path("ladders", ladder), null, signal), [ladder]);
  if (!report) return null;
  const [own, byStaff] = [session?.person ? session.name : null, runs(session, report.contest)];
  const contest = htm`<a href=${`#/contests/${report.contest}`}>${say("ladder.contest")}</a>`;
  return htm`<h1>${report.title || ladder}</h1>
    <p>${factsOf(report)}</p>
    <p class="actions">
      ${(report.assignment || report.contest !== "main") && contest}
      <a href=${`#/tournaments?ladder=${ladder}`}>${say("ladder.matches")}</a>
      <a href=${path("ladders", ladder, "export")} download="">${say("download")}</a>
    </p>
    ${own && htm`<${Opting} report=${report} account=${own} changed=${reload} />`}
    ${byStaff && htm`<${Steering} report=${report} changed=${reload} />`}
    <p>${basisOf(report)}</p>
    <${Drawn} content=${ladderStandings(report, own)} />
    ${byStaff && htm`<${UnexplainedPairings} report=${report} />`}`;
}

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function laddersPage(main, { id, query, signal }) {
  const [session, bot] = [await currentSession(signal), query.get("bot")];
  if (bot && !/^[\w-]+$/.test(bot)) throw new NotFound();
  const Shown = id ? (bot ? BotCareer : Ladder) : Ladders;
  const view = htm`<${Shown} ladder=${id} bot=${bot} entry=${query.get("entry")} session=${session}
    contest=${query.get("contest")} />`;
  return showScreen(main, "ladder", view, signal);
}
