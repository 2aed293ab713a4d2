// What a contest's jury has ruled, as far as that is public: who and what, and never why.

/** @import { View } from "../kit/preact.js" */
/** @import { Contest } from "./types.js" */

import { get, orNone, path } from "../api.js";
import { Link, Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { say } from "../words.js";
import { titleOf } from "./naming.js";

/** @type {(props: {id: string}) => View} */
function TournamentLink({ id }) {
  const [report] = useLoad((signal) => get(path("tournaments", id), null, signal).catch(orNone), [id]);
  return htm`<${Link} to=${["tournaments", id]}>${report?.title || id}<//>`;
}

/** @type {(props: {contest: Contest}) => View} */
export function Rulings({ contest: { struck, annulled, assignments } }) {
  /** @type {(label: string, accounts: string[]) => View} */
  const line = (label, accounts) => accounts.length > 0 && htm`<li>${label} <b>${accounts.join(", ")}</b></li>`;
  const lines = [
    line(say("rulings.fromAll"), struck),
    ...assignments.map((one) =>
      line(
        say("rulings.fromOne", titleOf(one)),
        one.struck.filter((account) => !struck.includes(account)),
      ),
    ),
    ...annulled.map((id) => htm`<li key=${id}>${say("rulings.annulled")} <${TournamentLink} id=${id} /></li>`),
  ].filter(Boolean);
  if (lines.length === 0) return null;
  return htm`<${Section} id="rulings" title=${say("rulings.title")}>
    <ul>${lines}</ul>
    <p class="note">${say("rulings.private")}</p>
  <//>`;
}
