// One bot on a ladder: its versions, its record against each rival, and its latest losses.

/** @import { Session } from "../my-bot/types.js" */
/** @import { Career, Report, Version } from "./types.js" */

import { get, path, poll } from "../api.js";
import { html, link, refill, section, table } from "../dom.js";
import { hashMark } from "../hashes.js";
import { interval } from "../standings.js";
import { moment, number, percent, say, score } from "../words.js";
import { optingView } from "./controls.js";
import { lossesView } from "./losses.js";
import { careerAddress, careerLink, eloOf, isOpen, versionName } from "./naming.js";
import { ratingPlot } from "./plot.js";

/** @type {(account: string, report: Report) => string} */
export const absenceOf = (account, report) =>
  say(report.taken_off.includes(account) ? "ladder.isTakenOff" : "ladder.hasLeft");

/** @type {(version: Version, rank: number | null, report: Report) => string} */
export function placeOf(version, rank, report) {
  if (version.account && report.opted_out.includes(version.account)) return absenceOf(version.account, report);
  if (version.elo === null) return say("ladder.noGames", versionName(version));
  const rating = [eloOf(version), interval(version) && `(${interval(version)})`].filter(Boolean).join(" ");
  if (rank === null)
    return say(isOpen(report) ? "ladder.noPlaceYet" : "ladder.noPlace", rating, number(version.games));
  const place = say("ladder.place", rank, report.bots, rating, number(version.games));
  return report.provisional ? `${place} ${say("ladder.isProvisional")}` : place;
}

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

/**
 * @param {HTMLElement} node
 * @param {{ladder: string, bot: string, entry: string | null, session: Session | null}} wanted
 * @param {AbortSignal} signal
 */
export async function showCareer(node, { ladder, bot, entry, session }, signal) {
  /** @type {() => Promise<[Career, Report]>} */
  const read = () =>
    Promise.all([
      get(path("ladders", ladder, "bots", bot), { entry }, signal),
      get(path("ladders", ladder), null, signal),
    ]);
  const [first, { title }] = await read();
  const { account } = first.versions[0];
  const isOwner = Boolean(account && session && (session.organiser || session.name === account));
  const [place, plot, versions, rivals] = [html("p"), html("div"), html("div"), html("div")];
  const losses = lossesView(isOwner, signal);
  const byOrganiser = Boolean(session?.organiser);
  const opting = account && isOwner ? optingView({ ladder, account, byOrganiser }, () => look(), signal) : null;
  const hint =
    account && session && !session.name && html("p", { class: "note" }, link(["my-bot"], say("ladder.signIn")));
  node.append(
    html("p", { class: "actions" }, link(["ladders", ladder], `← ${title || ladder}`)),
    html("h1", null, bot, html("small", null, ` ${first.versions.at(-1)?.title ?? ""}`)),
    place,
    opting?.element ?? "",
    html(
      "div",
      { class: "columns" },
      html("div", null, section(say("ladder.plot"), plot, versions), rivals),
      section(say("ladder.losses"), hint, losses.element),
    ),
  );
  const look = async () => {
    const [career, report] = await read();
    const byEntry = new Map(career.versions.map((one) => [one.entry, one]));
    const [current, chosen] = [byEntry.get(career.current), byEntry.get(career.entry)];
    refill(place, current && placeOf(current, career.rank, report));
    refill(plot, ratingPlot(career.versions, career.entry, Math.max(240, plot.clientWidth)));
    refill(versions, versionsTable(career));
    refill(rivals, chosen && section(say("ladder.rivals", versionName(chosen)), rivalsTable(career)));
    losses.show(career.losses.map((loss) => ({ ...loss, by: byEntry.get(loss.entry) })));
    opting?.show(report);
  };
  await poll(signal, look);
}
