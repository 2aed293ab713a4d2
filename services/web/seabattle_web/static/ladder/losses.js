// A bot's latest losses on a ladder, each a click from its replay and from what the bot printed.

/** @import { View } from "../kit/preact.js" */
/** @import { Loss, Version } from "./types.js" */

import { debugAddress } from "../debugger/addresses.js";
import { Link, Row, Rows, dotted } from "../kit/lists.js";
import { htm, useRef } from "../kit/preact.js";
import { GameLog } from "../my-bot/games.js";
import { moment, say, term } from "../words.js";
import { versionName } from "./naming.js";

/** @type {(props: {losses: (Loss & {by?: Version})[], mayReadLogs: boolean}) => View} */
export function Losses({ losses, mayReadLogs }) {
  const [node, shown] = [useRef(/** @type {HTMLElement | null} */ (null)), useRef(losses)];
  // While a log is open the list stands still, or the next match would take that log from under her.
  if (!node.current?.querySelector('[aria-expanded="true"]')) shown.current = losses;
  const rows = shown.current.map(
    ({ game, rival, reason, finished_at, by }) => htm`<${Row}
      key=${game}
      facts=${`${say("games.rival", rival)} (${term("reason", reason)})`}
      note=${dotted(by && versionName(by), moment(finished_at))}
      log=${mayReadLogs && by?.kind === "hand-in" && by.account && htm`<${GameLog} bot=${by.account} game=${game} />`}
    >
      <${Link} to=${["games", game]}>${say("games.replay")}<//>
      ${mayReadLogs && by?.account && htm`<a href=${debugAddress(by.account, game)}>${say("debug")}</a>`}
    <//>`,
  );
  return htm`<div ref=${node}><${Rows}>${rows}<//></div>`;
}
