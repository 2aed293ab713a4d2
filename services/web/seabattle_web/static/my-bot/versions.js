// An account's versions: each one's log and files, and the way back to an earlier one.

/** @import { Row } from "./rows.js" */
/** @import { Version } from "./types.js" */

import { html, refill } from "../dom.js";
import { hashMark } from "../hashes.js";
import { askingButton } from "../play/buttons.js";
import { moment, number, say } from "../words.js";
import { languageName, rulesetNames } from "./naming.js";
import { choose, zipOf } from "./requests.js";
import { foldedLog, rowsView } from "./rows.js";
import { save } from "./saving.js";

/** @type {(version: Version) => string} */
function about({ filename, files, rules }) {
  const passed = rules.length > 0 ? ` ${say("version.passed", rulesetNames(rules))}` : "";
  return say("version.from", filename, number(files)) + passed;
}

/** @type {(bot: string, first: Version, changed: () => Promise<void>, signal: AbortSignal) => Row<Version>} */
function versionRow(bot, first, changed, signal) {
  const [state, alert, log] = [html("span"), html("p", { role: "alert" }), foldedLog()];
  /** @type {(phrase: string, ask: () => Promise<void>) => HTMLElement} */
  const action = (phrase, ask) =>
    askingButton(
      phrase,
      () => ask().then(() => refill(alert)),
      (why) => refill(alert, why),
    );
  const download = action("version.download", async () =>
    save(await zipOf(bot, first.version, signal), `${bot}-${first.number}.zip`),
  );
  const goBack = action("version.choose", async () => {
    await choose(bot, first.version, signal);
    log.toggle.focus(); // This button is about to go.
    await changed();
  });
  goBack.className = "go-back";
  const details = [moment(first.at), first.language && languageName(first.language)].filter(Boolean).join(" · ");
  const facts = html(
    "div",
    { class: "facts" },
    html("div", null, html("b", null, say("version.number", first.number)), " ", state),
    html("div", { class: "note" }, hashMark(first.version), ` · ${details}`),
  );
  const tools = html("div", { class: "tools" }, goBack, log.toggle, download);
  return {
    element: html("li", null, facts, tools, alert, log.element),
    show(version) {
      const { status, chosen } = version;
      state.className = chosen ? "plays" : status;
      const off = version.stays_off.flatMap(({ ladder, check }) => (check ? [ladder] : [])).join(", ");
      refill(state, say(`version.${status}`), chosen && `, ${say("version.plays")}`, off && `, ${say("version.off", off)}`);
      goBack.hidden = chosen || status !== "accepted";
      log.show(version.log, about(version));
    },
  };
}

/** @type {(bot: string, changed: () => Promise<void>, signal: AbortSignal) => Row<Version[]>} */
export const versionsView = (bot, changed, signal) =>
  rowsView(
    (version) => `${version.number} ${version.version}`,
    (version) => versionRow(bot, version, changed, signal),
  );
