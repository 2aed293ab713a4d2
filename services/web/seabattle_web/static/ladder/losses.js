// A bot's latest losses on a ladder, each a click from its replay and from what the bot printed.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Loss, Version } from "./types.js" */

import { html, link } from "../dom.js";
import { gameLog } from "../my-bot/games.js";
import { rowsView } from "../my-bot/rows.js";
import { moment, say, term } from "../words.js";
import { versionName } from "./naming.js";

/** @typedef {Loss & {by: Version | undefined}} LossOfVersion */

/** @type {(loss: LossOfVersion, mayReadLogs: boolean, signal: AbortSignal) => Row<LossOfVersion>} */
function lossRow({ game, rival, reason, finished_at, by }, mayReadLogs, signal) {
  const log = mayReadLogs && by?.kind === "hand-in" && by.account ? gameLog(by.account, game, signal) : null;
  const facts = html(
    "div",
    { class: "facts" },
    html("div", null, `${say("games.rival", rival)} (${term("reason", reason)})`),
    html("div", { class: "note" }, [by && versionName(by), moment(finished_at)].filter(Boolean).join(" · ")),
  );
  const tools = html("div", { class: "tools" }, link(["games", game], say("games.replay")), log?.toggle);
  return { element: html("li", null, facts, tools, log?.element), show() {} };
}

/**
 * While a log is open the list stands still, or the next match would take that log from under her.
 * @type {(mayReadLogs: boolean, signal: AbortSignal) => Row<LossOfVersion[]>}
 */
export function lossesView(mayReadLogs, signal) {
  const { element, show } = rowsView(
    (/** @type {LossOfVersion} */ loss) => loss.game,
    (loss) => lossRow(loss, mayReadLogs, signal),
  );
  return {
    element,
    show(losses) {
      if (!element.querySelector('[aria-expanded="true"]')) show(losses);
    },
  };
}
