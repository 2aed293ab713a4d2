// What takes the room on the arena's disk, and how long the disk will last.

/** @import { View } from "../../kit/preact.js" */
/** @import { Usage } from "../types.js" */

import { Alert } from "../../kit/forms.js";
import { Section, Table } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { span } from "../../kit/moments.js";
import { htm } from "../../kit/preact.js";
import { number, say } from "../../words.js";
import { usage } from "../requests.js";
import "./phrases.js";

// The same as in `db usage`, and in the alert.
const [WORTH_PACKING, FEW_DAYS, MANY_DAYS] = [5e6, 7, 3650];
// An embedded arena reads its whole file to answer.
const REST_MS = 60_000;

/** @type {(bytes: number) => string} */
function size(bytes) {
  const [unit, each] = bytes >= 1e9 ? ["gigabyte", 1e9] : bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
  return number(bytes / each, { style: "unit", unit, maximumFractionDigits: unit === "kilobyte" ? 0 : 1 });
}

/** @type {(props: Usage) => View} */
function Forecast({ free_bytes, working_bytes, days_left }) {
  if (free_bytes === null) return htm`<p>${say("disk.unseen")}</p>`;
  if (days_left === null) return htm`<p><b>${say("disk.free", size(free_bytes))}</b></p>`;
  if (!days_left) return htm`<${Alert}>${say("disk.full", size(free_bytes), size(working_bytes))}<//>`;
  const lasts = days_left > MANY_DAYS ? say("disk.years") : span(days_left * 86_400);
  const text = `${say("disk.free", size(free_bytes))} ${say("disk.lasts", lasts)}`;
  return days_left < FEW_DAYS ? htm`<${Alert}>${text} ${say("disk.short")}<//>` : htm`<p><b>${text}</b></p>`;
}

/** @type {() => View} */
function Room() {
  const [found] = useLoad(usage, [], () => REST_MS);
  if (!found) return htm`<p>${say("disk.measuring")}</p>`;
  const parts = found.parts.filter((part) => part.bytes >= 1000);
  const spare = parts.reduce((sum, { name, bytes }) => sum + (["unpacked", "free_pages"].includes(name) ? bytes : 0), 0);
  const rows = parts.map(({ name, bytes }) => [say(`disk.${name}`), size(bytes)]);
  return htm`<${Forecast} ...${found} />
    <p>${say("disk.pace", number(found.packed_games), number(found.games_a_day), size(found.bytes_a_day))}</p>
    ${found.unpacked_games > 0 && htm`<p>${say("disk.leftOut", number(found.unpacked_games))}</p>`}
    <${Table} headings=${[say("disk.what"), `>${say("disk.takes")}`]}
      rows=${[...rows, [htm`<b>${say("disk.all")}</b>`, htm`<b>${size(found.bytes)}</b>`]]} />
    ${spare > WORTH_PACKING && htm`<p>${say("disk.pack", size(spare))} <code>seabattle db pack</code></p>`}`;
}

/** @type {(props: {isOrganiser: boolean}) => View} */
export default function Disk({ isOrganiser }) {
  return htm`<${Section} id="disk" title=${say("organiser.disk")}>
    <p class="note">${say("disk.about")}</p>
    ${isOrganiser ? htm`<${Room} />` : htm`<p>${say("disk.organisers")}</p>`}
  <//>`;
}
