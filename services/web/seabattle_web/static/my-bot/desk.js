// All that an author sees of one account, kept up to date.

/** @import { Version } from "./types.js" */

import { pause, poll } from "../api.js";
import { html, refill, section } from "../dom.js";
import { placesView } from "../ladder/places.js";
import { say } from "../words.js";
import { deskInWords } from "./deadline.js";
import { gamesView } from "./games.js";
import { latestView } from "./latest.js";
import { versionsOf } from "./requests.js";
import { sendingView } from "./sending.js";
import { trialsView } from "./trials.js";
import { versionsView } from "./versions.js";

const BUILD_POLL_MS = 400;

/** @type {() => HTMLElement} */
const firstSteps = () =>
  section(
    say("start.title"),
    html("p", null, say("start.starter")),
    html("pre", { class: "printout" }, "seabattle bot new mybot --lang python"),
    html("p", { class: "note" }, say("start.languages")),
    html("p", null, say("start.then")),
  );

/**
 * It ends only by throwing, as when the session lapses.
 * @type {(node: HTMLElement, bot: string, byOrganiser: boolean, signal: AbortSignal) => Promise<void>}
 */
export async function keepDesk(node, bot, byOrganiser, signal) {
  let [asked, shown, building] = [0, 0, false];
  const refresh = async () => {
    const turn = ++asked;
    const { versions: found, desk } = await versionsOf(bot, signal);
    if (turn < shown) return; // A later answer overtook this one.
    shown = turn;
    building = found.some(({ status }) => status === "waiting" || status === "building");
    const isClosed = !desk.open && !byOrganiser;
    node.classList.toggle("closed", isClosed);
    refill(
      deadline,
      desk.deadline !== null && deskInWords(desk),
      !desk.open && byOrganiser && ` ${say("desk.forHer")}`,
    );
    newcomer.hidden = found.length > 0 || isClosed;
    latest.show(found);
    versions.show(found);
    trials.show(found);
  };
  /** @param {Version} version */
  const sent = (version) => {
    latest.sent(version);
    return refresh();
  };
  const followBuilds = async () => {
    for (;;) {
      await pause(BUILD_POLL_MS, signal);
      if (building && !document.hidden) await refresh();
    }
  };
  const [newcomer, latest] = [firstSteps(), latestView(bot)];
  const [versions, games] = [versionsView(bot, refresh, signal), gamesView(bot, signal)];
  const [deadline, trials] = [html("p", { class: "deadline", role: "status" }), await trialsView(bot, signal)];
  const places = placesView(bot, signal);
  const kept = Object.assign(section(say("version.all"), versions.element), { id: "versions" });
  const played = Object.assign(section(say("recentGames"), games.element), { id: "games" });

  await refresh();
  node.replaceChildren(
    deadline,
    places.element,
    html(
      "div",
      { class: "columns" },
      html("div", null, sendingView(bot, sent, signal), newcomer, latest.element, played),
      html("div", null, trials.element, kept),
    ),
  );
  const looks = [refresh, games.refresh, trials.refresh, places.refresh];
  await Promise.all([...looks.map((look) => poll(signal, look)), followBuilds()]);
}
