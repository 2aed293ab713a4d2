// The jury's three rulings, beside those that stand.

/** @import { Contest } from "../../contest/types.js" */
/** @import { Question } from "../../kit/dialogue.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Names } from "../history/acts.js" */
/** @import { Act } from "../types.js" */
/** @import { Matter } from "./acts.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Button } from "../../kit/forms.js";
import { Rows, Section } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm } from "../../kit/preact.js";
import { say } from "../../words.js";
import { namesOf } from "../history/acts.js";
import { ActRow } from "../history/row.js";
import { classList, standingRulings, tournaments } from "../requests.js";
import { WHOLE, annulling, counting, disqualifying } from "./acts.js";
import { AnnulForm, CountForm, DisqualifyForm } from "./forms.js";

// The arena replays the whole stream to answer, so it is asked seldom.
const REST_MS = 10_000;

/** @type {(act: Act, matter: Matter, names: Names) => Question} */
function undoing({ type, assignment, details: { account: name, name: id } }, matter, { who, cup }) {
  if (type === "tournament_annulled") return annulling({ ...matter, id, title: cup(id) });
  if (type === "account_disqualified") return disqualifying({ ...matter, name, who }, assignment ?? WHOLE);
  return counting({ ...matter, name, assignment: assignment ?? "", who });
}

/** @type {(props: {contest: Contest, changed: () => Promise<void>}) => View} */
export default function Jury({ contest, changed: reloadContest }) {
  const ask = useAsk();
  const [known, reload] = useLoad(
    (signal) => Promise.all([classList(signal), tournaments(signal), standingRulings(signal)]),
    [],
    () => REST_MS,
  );
  if (!known) return null;
  const [listed, cups, rulings] = known;
  const [names, changed] = [namesOf(listed, cups), () => Promise.all([reload(), reloadContest()])];
  const undo = (/** @type {Act} */ act) => ask(undoing(act, { contest, changed, undo: true }, names));
  const rows = rulings.toReversed().map(
    (act) => htm`<${ActRow} key=${act.seq} act=${{ ...act, ruling: false }} names=${names}>
      <${Button} label=${say("jury.undo")} onClick=${() => undo(act)} />
    <//>`,
  );
  const forms = [DisqualifyForm, CountForm, AnnulForm].map(
    (One) => htm`<${One} contest=${contest} listed=${listed} cups=${cups} changed=${changed} />`,
  );
  return htm`<p class="note">${say("jury.about")}</p>
    <div class="columns">
      <div id="jury">${forms}</div>
      <${Section} id="rulings" title=${say("jury.standing")}><${Rows}>${rows}<//><//>
    </div>`;
}
