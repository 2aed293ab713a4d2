// How the latest hand-in is doing, and which version plays.

/** @import { Version } from "./types.js" */

import { html, refill } from "../dom.js";
import { hashMark } from "../hashes.js";
import { say } from "../words.js";
import { absenceLines } from "./absences.js";
import { printout } from "./rows.js";

/** @param {string} bot */
export function latestView(bot) {
  const [headline, playing, absences, log] = [html("h2"), html("p"), html("div"), printout()];
  const news = html("div", { role: "status" }, playing, headline, absences);
  /** @type {HTMLElement} */
  const element = html("section", { id: "latest", hidden: true }, news, log);
  /** @type {Version[]} */
  let known = [];
  // Files that the arena has already make no new version. Theirs is shown until anything newer comes.
  let repeat = { number: 0, newest: 0 };
  return {
    element,
    /** @param {Version} version What the arena made of the files that were just sent. */
    sent({ number, version }) {
      const newest = known[0]?.number ?? 0;
      const had = known.some((one) => one.version === version && one.number === number && one.status === "accepted");
      repeat = { number: had || number < newest ? number : 0, newest };
    },
    /** @param {Version[]} versions */
    show(versions) {
      const [newest] = (known = versions);
      element.hidden = !newest;
      if (!newest) return;
      const repeated = newest.number === repeat.newest && versions.find(({ number }) => number === repeat.number);
      const [shown, chosen] = [repeated || newest, versions.find((one) => one.chosen)];
      headline.className = shown.status;
      refill(headline, say(`latest.${shown.status}`, shown.number));
      refill(
        playing,
        repeated && `${say("latest.same", shown.number)} `,
        chosen ? [say("latest.plays", chosen.number, bot), " ", hashMark(chosen.version)] : say("latest.nonePlays"),
      );
      refill(absences, absenceLines(shown), chosen && chosen !== shown && absenceLines(chosen));
      refill(log, shown.log);
    },
  };
}
