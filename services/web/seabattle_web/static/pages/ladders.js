// The list of ladders, one ladder's table, or with `?bot=` one bot's versions there.

/** @import { Session } from "../my-bot/types.js" */

import { get, NotFound, path, poll } from "../api.js";
import { html, refill } from "../dom.js";
import { showCareer } from "../ladder/career.js";
import { basisOf, unexplainedPairings } from "../ladder/closing.js";
import { optingView, steeringView } from "../ladder/controls.js";
import { ladderForm } from "../ladder/form.js";
import { laddersTable } from "../ladder/list.js";
import { factsOf } from "../ladder/naming.js";
import { ladderStandings } from "../ladder/standings.js";
import { currentSession } from "../my-bot/requests.js";
import { say } from "../words.js";

/** @type {(node: HTMLElement, session: Session | null, signal: AbortSignal) => Promise<void>} */
async function showList(node, session, signal) {
  const list = html("div");
  const form = session?.organiser ? await ladderForm(signal) : "";
  node.append(html("h1", null, say("ladders")), html("p", null, say("ladder.about")), list, form);
  await poll(signal, async () => refill(list, laddersTable((await get(path("ladders"), null, signal)).ladders)));
}

/** @type {(node: HTMLElement, ladder: string, session: Session | null, signal: AbortSignal) => Promise<void>} */
async function showTable(node, ladder, session, signal) {
  const { title } = await get(path("ladders", ladder), null, signal);
  const [facts, basis, standings] = [html("p"), html("p"), html("div")];
  const own = session && !session.organiser ? session.name : null;
  const look = async () => {
    const report = await get(path("ladders", ladder), null, signal);
    refill(facts, factsOf(report));
    refill(basis, basisOf(report));
    refill(standings, ladderStandings(report, own), session?.organiser && unexplainedPairings(report));
    controls?.show(report);
  };
  const steering = session?.organiser ? steeringView(ladder, look, signal) : null;
  const controls = own ? optingView({ ladder, account: own, byOrganiser: false }, look, signal) : steering;
  const actions = html(
    "p",
    { class: "actions" },
    html("a", { href: `#/tournaments?ladder=${ladder}` }, say("ladder.matches")),
    html("a", { href: path("ladders", ladder, "export"), download: true }, say("download")),
  );
  node.append(html("h1", null, title || ladder), facts, actions, controls?.element ?? "", basis, standings);
  await poll(signal, look);
}

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function laddersPage(main, { id, query, signal }) {
  const [node, session, bot] = [html("div", { class: "ladder" }), await currentSession(signal), query.get("bot")];
  if (bot && !/^[\w-]+$/.test(bot)) throw new NotFound();
  main.append(node);
  if (!id) return showList(node, session, signal);
  if (!bot) return showTable(node, id, session, signal);
  return showCareer(node, { ladder: id, bot, entry: query.get("entry"), session }, signal);
}
