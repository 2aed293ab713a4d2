// Where each of the three rulings is given its subject. Nobody is chosen to begin with.

/** @import { Contest } from "../../contest/types.js" */
/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { ClassList, Cup } from "../types.js" */

import { optionsOf } from "../../contest/naming.js";
import { useAsk } from "../../kit/dialogue.js";
import { Select } from "../../kit/fields.js";
import { Form, valuesOf } from "../../kit/forms.js";
import { Link, Section, dotted } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { moment, say } from "../../words.js";
import { closedAssignments } from "../assignments.js";
import { namesOf } from "../history/acts.js";
import { accountOptions, namerOf, peopleOptions } from "../marks.js";
import { classList, versionOptions } from "../requests.js";
import { WHOLE, annulling, counting, disqualifying } from "./acts.js";

/** @typedef {{contest: Contest, listed: ClassList, cups: Cup[], changed: () => Promise<unknown>}} Props */

/** @type {(props: {options: (string | boolean)[][]}) => View} */
const Choice = ({ options, ...rest }) => htm`<${Select} required options=${[["", "—"], ...options]} ...${rest} />`;

/** @type {(props: Props) => View} */
export function DisqualifyForm({ contest, listed, changed }) {
  const ask = useAsk();
  const act = (/** @type {Values} */ { name, from }) =>
    ask(disqualifying({ contest, name, who: namerOf(listed), changed }, from));
  return htm`<${Section} id="disqualify" title=${say("jury.disqualify")}>
    <${Form} label=${say("jury.disqualify")} act=${act}>
      <div class="fields">
        <${Choice} label=${say("class.whose")} name="name"
          options=${[...accountOptions(listed), ...peopleOptions(listed.removed)]} />
        <${Choice} label=${say("jury.from")} name="from"
          options=${[...optionsOf(contest.assignments), [WHOLE, say("jury.whole")]]} />
      </div>
    <//>
  <//>`;
}

/** @type {(props: Props) => View} */
export function AnnulForm({ contest, listed, cups, changed }) {
  const [ask, standing] = [useAsk(), cups.filter(({ id }) => !contest.annulled.includes(id))];
  const act = (/** @type {Values} */ { id }) =>
    ask(annulling({ contest, id, title: namesOf(listed, cups).cup(id), changed }));
  const options = standing.map(({ id, title, started_at }) => [id, `${title || id}, ${moment(started_at)}`]);
  const form = htm`<${Form} label=${say("jury.annul")} act=${act}>
    <div class="fields"><${Choice} label=${say("tournament")} name="id" options=${options} /></div>
  <//>`;
  return htm`<${Section} id="annul" title=${say("jury.annulOne")}>
    ${standing.length > 0 ? form : htm`<p class="note">${say("jury.noTournament")}</p>`}
  <//>`;
}

/**
 * The account that takes her hand-ins for an assignment, and its accepted versions as a menu's options.
 * @type {(name: string, assignment: string, signal: AbortSignal) => Promise<{account: string, options: any[][]}>}
 */
async function versionsFor(name, assignment, signal) {
  const { students } = await classList(signal, { assignment });
  const hers = students.find((one) => one.name === name) ?? students.find((one) => one.desk.account === name);
  const account = hers?.desk.account ?? name;
  const counted = hers?.player === account && String(hers?.hand_in?.number);
  const options = (await versionOptions(account, signal)).map(([number, text]) =>
    number === counted ? [number, dotted(text, say("jury.counts")), true] : [number, text],
  );
  return { account, options };
}

/** @type {(props: Props) => View} */
export function CountForm({ contest, listed, changed }) {
  const [ask, closed, who] = [useAsk(), closedAssignments(contest), namerOf(listed)];
  const [{ name, assignment }, setChosen] = useState(/** @type {Values} */ ({}));
  const subject = `${name} ${assignment}`;
  const [found] = useLoad(
    async (signal) => (name && assignment ? { subject, ...(await versionsFor(name, assignment, signal)) } : null),
    [subject, listed],
  );
  // Until it comes, the last answer is of somebody else's versions.
  const hers = found?.subject === subject ? found : null;
  const act = (/** @type {Values} */ { version }) =>
    hers && ask(counting({ contest, name: hers.account, assignment, version, who, changed }));
  const choose = (/** @type {{currentTarget: HTMLFormElement}} */ event) => setChosen(valuesOf(event.currentTarget));
  const form = htm`<${Form} label=${say("jury.count")} act=${act} onInput=${choose}>
    <div class="fields">
      <${Choice} label=${say("class.whose")} name="name" options=${accountOptions(listed)} />
      <${Choice} label=${say("assignment")} name="assignment" options=${optionsOf(closed)} />
      <${Choice} label=${say("jury.version")} name="version" options=${hers?.options ?? []} />
    </div>
    <p class="note" role="status">
      ${hers?.options.every(([, , counts]) => counts) && `${say("jury.noVersion")} `}
      ${hers && htm`<${Link} to=${["my-bot", hers.account]}>${say("jury.versionsOf", who(hers.account))} →<//>`}
    </p>
  <//>`;
  return htm`<${Section} id="count" title=${say("jury.countOther")}>
    ${closed.length > 0 ? form : htm`<p class="note">${say("jury.noneClosed")}</p>`}
  <//>`;
}
