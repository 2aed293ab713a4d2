// One bot on a ladder: its versions, its record against each rival, and its latest losses.

/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */
/** @import { Career, Report } from "./types.js" */

import { get, path } from "../api.js";
import { gamesAddress } from "../debugger/addresses.js";
import { html, table } from "../dom.js";
import { hashMark } from "../hashes.js";
import { Drawn, Link, Section } from "../kit/lists.js";
import { useLoad, usePoll } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { runs } from "../kit/session.js";
import { wayToPlay } from "../play/offers/asking.js";
import { interval } from "../standings.js";
import { moment, number, percent, say, score } from "../words.js";
import { Opting } from "./controls.js";
import { Losses } from "./losses.js";
import { careerAddress, careerLink, eloOf, versionName } from "./naming.js";
import { placeOf } from "./places.js";
import { ratingPlot } from "./plot.js";

/** @type {(career: Career) => HTMLElement} */
function versionsTable({ ladder, bot, versions, entry, current }) {
  const rows = versions
    .toReversed()
    .map((one) => [
      [
        html(
          "a",
          { href: careerAddress(ladder, bot, one.entry), "aria-current": one.entry === entry && "true" },
          versionName(one),
        ),
        one.kind === "hand-in" && hashMark(one.version),
        one.entry === current && html("span", { class: "note" }, ` ${say("ladder.current")}`),
      ],
      html("b", null, eloOf(one)),
      one.elo !== null && interval(one),
      number(one.games),
      moment(one.entered_at),
    ]);
  const figures = ["elo", "interval", "games"].map((key) => `>${say(key)}`);
  return table([say("ladder.version"), ...figures, say("started")], rows, { class: "versions" });
}

/** @type {(career: Career) => HTMLElement} */
function rivalsTable({ ladder, rivals }) {
  if (!rivals.length) return html("p", { class: "note" }, say("nothing"));
  const rows = rivals.map((one) => [
    one.elo === null ? html("span", { class: "wraps" }, one.rival) : careerLink(ladder, one.rival),
    eloOf(one),
    score(one),
    percent((one.wins + one.draws / 2) / (one.wins + one.losses + one.draws)),
  ]);
  const figures = ["elo", "record", "ladder.share"].map((key) => `>${say(key)}`);
  return table([say("ladder.rival"), ...figures], rows, { class: "rivals" });
}

/** @type {(props: {ladder: string, bot: string, entry: string | null, session: Session | null}) => View} */
export function BotCareer({ ladder, bot, entry, session }) {
  /** @type {(signal: AbortSignal) => Promise<[Career, Report]>} */
  const read = (signal) =>
    Promise.all([
      get(path("ladders", ladder, "bots", bot), { entry }, signal),
      get(path("ladders", ladder), null, signal),
    ]);
  const [found, reload] = usePoll(read, [ladder, bot, entry]);
  const rival = found && (found[0].versions[0].account ?? bot);
  const [play] = useLoad(async (signal) => rival && wayToPlay(rival, signal), [rival]);
  if (!found) return null;
  const [career, report] = found;
  const { account } = career.versions[0];
  const byStaff = runs(session, report.contest);
  // One who has joined a team can still read the logs of her own account.
  const hers = session?.person ? [session.name, session.person] : [];
  const isOwner = Boolean(account && (byStaff || hers.includes(account)));
  const byEntry = new Map(career.versions.map((one) => [one.entry, one]));
  const [current, chosen] = [byEntry.get(career.current), byEntry.get(career.entry)];
  const plot = (/** @type {HTMLElement} */ node) =>
    ratingPlot(career.versions, career.entry, Math.max(240, node.clientWidth));
  const hint = account && session && !session.name;
  return htm`<p class="actions"><${Link} to=${["ladders", ladder]}>← ${report.title || ladder}<//></p>
    <h1>${bot}<small> ${career.versions.at(-1)?.title}</small></h1>
    <p class=${career.struck ? "ruled-out" : undefined}>${current && placeOf(current, career.rank, report)}</p>
    ${isOwner && htm`<${Opting} report=${report} account=${account} byStaff=${byStaff} changed=${reload} />`}
    ${play && htm`<${Drawn} content=${play} />`}
    <div class="columns">
      <div>
        <${Section} title=${say("ladder.plot")}>
          <${Drawn} content=${plot} />
          <${Drawn} content=${versionsTable(career)} />
        <//>
        ${
          chosen &&
          htm`<${Section} title=${say("ladder.rivals", versionName(chosen))}>
            <${Drawn} content=${rivalsTable(career)} />
          <//>`
        }
      </div>
      <${Section} title=${say("ladder.losses")}>
        ${hint && htm`<p class="note"><a href="#/my-bot">${say("ladder.signIn")}</a></p>`}
        <${Losses} losses=${career.losses.map((loss) => ({ ...loss, by: byEntry.get(loss.entry) }))}
          mayReadLogs=${isOwner} />
        ${isOwner && account && htm`<p><a href=${gamesAddress(account, { ladder })}>${say("ladder.allLogs")} →</a></p>`}
      <//>
    </div>`;
}
