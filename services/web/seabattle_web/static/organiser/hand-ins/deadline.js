// The deadline, and who has more time.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { ClassList } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Action, Alert, Form, Tools } from "../../kit/forms.js";
import { Link, Row, Rows, Section } from "../../kit/lists.js";
import { Moment, MomentField, fullMoment, momentIn } from "../../kit/moments.js";
import { htm } from "../../kit/preact.js";
import { deskInWords } from "../../my-bot/deadline.js";
import { serverNow } from "../../requests.js";
import { say } from "../../words.js";
import { extend, setDeadline, setOpen } from "../requests.js";

/** @type {(props: ClassList & {changed: () => Promise<void>}) => View} */
export function Deadline({ desk, students, changed }) {
  const [ask, label] = [useAsk(), say("desk.set")];
  const set = (/** @type {Values} */ { deadline }) => {
    const at = Number(momentIn(deadline));
    const act = () => setDeadline(at).then(changed);
    return at > serverNow()
      ? act()
      : ask({ title: say("desk.pastIt"), loses: say("desk.past", fullMoment(at)), label, act });
  };
  const clear = htm`<${Action} label=${say("desk.clear")} act=${() => setDeadline(null).then(changed)} />`;
  const without = students.filter((one) => one.hand_in?.gone).map((one) => one.name);
  const extensions = students
    .filter((one) => one.desk.extended)
    .map(
      ({ name, desk: { deadline } }) => htm`<${Row}
        key=${name}
        facts=${htm`<${Link} to=${["my-bot", name]}>${name}<//> ${deadline && htm`<${Moment} at=${deadline} />`}`}
      >
        <${Action} label=${say("time.takeBack")} act=${() => extend(name, null).then(changed)} />
      <//>`,
    );
  return htm`<div id="desk">
    <${Section} title=${say("desk.deadline")}>
      <p role="status" class="deadline">${deskInWords(desk)}</p>
      <${Tools}>
        <${Action} label=${say(desk.open ? "desk.close" : "desk.reopen")}
          act=${() => setOpen(!desk.open).then(changed)} />
      <//>
      <${Alert} id="gone">${without.length > 0 && say("desk.gone", without.join(", "))}<//>
      <p class="note">${say("desk.what")}</p>
      <${Form} label=${label} act=${set} beside=${desk.open && desk.deadline !== null && clear}>
        <${MomentField} label=${say("desk.deadline")} name="deadline" at=${desk.deadline} required />
      <//>
    <//>
    <${Section} title=${say("time.more")}><p class="note">${say("time.how")}</p><${Rows}>${extensions}<//><//>
  </div>`;
}
