// Where an account stands on the newest ladders, for its author's own screen.

/** @import { Report, Summary } from "./types.js" */

import { get, path } from "../api.js";
import { html, refill } from "../dom.js";
import { say } from "../words.js";
import { absenceOf, placeOf } from "./career.js";
import { careerAddress, isOpen } from "./naming.js";

/** @type {(report: Report, account: string) => HTMLElement | null} */
function placeLine(report, account) {
  const own = report.standings.find((row) => row.account === account);
  if (!own && !report.opted_out.includes(account)) return null;
  const href = own ? careerAddress(report.name, own.bot) : `#/ladders/${report.name}`;
  const place = own ? placeOf(own, own.rank, report) : absenceOf(account, report);
  return html("p", null, html("a", { href }, say("ladder.named", report.title || report.name)), `: ${place}`);
}

/** @type {(account: string, signal: AbortSignal) => {element: HTMLElement, refresh: () => Promise<void>}} */
export function placesView(account, signal) {
  const element = html("div", { id: "places" });
  return {
    element,
    async refresh() {
      /** @type {Summary[]} */
      const all = (await get(path("ladders"), null, signal)).ladders;
      const shown = all.filter((ladder, place) => place === 0 || isOpen(ladder));
      const reports = await Promise.all(shown.map(({ name }) => get(path("ladders", name), null, signal)));
      refill(
        element,
        reports.map((report) => placeLine(report, account)),
      );
    },
  };
}
