// Those who have signed up by a link that needs approval.

/** @import { View } from "../../kit/preact.js" */
/** @import { Person } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Action, Button } from "../../kit/forms.js";
import { Row, Rows, Section, dotted, someOf } from "../../kit/lists.js";
import { htm } from "../../kit/preact.js";
import { number, say } from "../../words.js";
import { called, inOrder } from "../marks.js";
import { decide } from "../requests.js";

const NAMED = 30;

/** @type {(props: {applicants: Person[], changed: () => Promise<void>}) => View} */
export function Applicants({ applicants, changed }) {
  const ask = useAsk();
  if (applicants.length === 0) return null;
  /** @type {(people: Person[], approved: boolean) => () => Promise<void>} */
  const deciding = (people, approved) => () =>
    decide(
      people.map(({ name }) => name),
      approved,
    ).then(changed);
  const refuse = (/** @type {Person} */ one) =>
    ask({
      title: say("applicant.refuseHer", called(one)),
      loses: say("applicant.refusing"),
      label: say("applicant.refuse"),
      act: deciding([one], false),
    });
  // Only those whom the question names, though more may sign up while she reads it.
  const approveAll = () =>
    ask({
      title: say("applicant.approveThem", number(applicants.length)),
      loses: someOf(inOrder(applicants).map(called), NAMED),
      label: say("applicant.approveAll"),
      act: deciding(applicants, true),
    });
  const rows = inOrder(applicants).map(
    (one) => htm`<${Row} key=${one.name} of=${one.name} facts=${htm`<b>${one.full_name}</b> ${one.name}`}
      note=${dotted(one.login, one.roster_id, one.email, one.title && say("class.shown", one.title))}
    >
      <${Action} label=${say("applicant.approve")} act=${deciding([one], true)} />
      <${Button} label=${say("applicant.refuse")} onClick=${() => refuse(one)} />
    <//>`,
  );
  return htm`<${Section} id="applicants" title=${say("applicant.title", number(applicants.length))}>
    <p class="note">${say("applicant.about")}</p>
    <${Rows}>${rows}<//>
    ${rows.length > 1 && htm`<p><${Button} label=${say("applicant.approveAll")} onClick=${approveAll} /></p>`}
  <//>`;
}
