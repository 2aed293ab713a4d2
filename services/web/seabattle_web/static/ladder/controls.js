// The buttons by which the organiser and the staff steer a ladder, and an author leaves it.

/** @import { View } from "../kit/preact.js" */
/** @import { Forecast, Report } from "./types.js" */

import { Action, Tools } from "../kit/forms.js";
import { usePoll } from "../kit/loading.js";
import { htm, useState } from "../kit/preact.js";
import { json, path } from "../requests.js";
import { say } from "../words.js";
import { ClosingPanel, closingForecast } from "./closing.js";
import { isOpen } from "./naming.js";

/** @type {(props: {report: Report, changed: () => Promise<void>}) => View} */
export function Steering({ report, changed }) {
  const [whole, setWhole] = useState(/** @type {Forecast | null} */ (null));
  if (report.status === "closed") return null;
  const isPaused = report.status === "paused" || report.closing_round?.paused;
  const toggle = () => json("POST", path("ladders", report.name, isPaused ? "resume" : "pause")).then(changed);
  const open = async () => setWhole(await closingForecast(report.name, ""));
  const closed = () => {
    setWhole(null);
    return changed();
  };
  return htm`<${Tools}>
      <${Action} label=${say(isPaused ? "ladder.resume" : "pause")} act=${toggle} />
      <${Action} label=${say(isOpen(report) ? "ladder.close" : "closing.shorten")} act=${open} />
    <//>
    ${whole && htm`<${ClosingPanel} report=${report} whole=${whole} closed=${closed} />`}`;
}

/** @type {(props: {report: Report, account: string, byStaff?: boolean, changed: () => Promise<void>}) => View} */
export function Opting({ report, account, byStaff, changed }) {
  const url = path("ladders", report.name, "bots", account);
  // An author's depends on her contest and her own deadline, which the ladder's table does not tell.
  const [mayAuthor] = usePoll(
    async (signal) => !byStaff && isOpen(report) && json("GET", `${url}/may-opt`, { signal }).catch(() => false),
    [url, byStaff, isOpen(report)],
  );
  if (byStaff ? report.status === "closed" || report.struck.includes(account) : !mayAuthor) return null;
  const [leave, join] = byStaff ? ["ladder.takeOff", "ladder.putBack"] : ["ladder.leave", "ladder.join"];
  const hasLeft = report.opted_out.includes(account);
  const toggle = () => json(hasLeft ? "PUT" : "DELETE", url).then(changed);
  return htm`<${Tools}><${Action} label=${say(hasLeft ? join : leave)} act=${toggle} /><//>`;
}
