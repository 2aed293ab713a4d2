// The contest's staff. The organiser appoints and dismisses them, and they see only who they are.

/** @import { Contest } from "../../contest/types.js" */
/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { StaffMember } from "../types.js" */

import { titleOf } from "../../contest/naming.js";
import { useAsk } from "../../kit/dialogue.js";
import { Field } from "../../kit/fields.js";
import { Button, Form } from "../../kit/forms.js";
import { Row, Rows, Section } from "../../kit/lists.js";
import { usePoll } from "../../kit/loading.js";
import { htm, useLayoutEffect, useRef, useState } from "../../kit/preact.js";
import { say } from "../../words.js";
import { OwnMachineWarning, addressOf } from "../addresses.js";
import { appoint, dismiss, newStaffPassword, staffList } from "../requests.js";
import "./phrases.js";

const NAME_CHARACTERS = 80;

/** @type {(props: {member: StaffMember, putAway: () => void}) => View} */
function NewPassword({ member: { name, password }, putAway }) {
  const heading = useRef(/** @type {HTMLElement | null} */ (null));
  // After any dialogue has closed, which moves the keyboard too.
  useLayoutEffect(() => void setTimeout(() => heading.current?.focus()), []);
  return htm`<section class="once">
    <h2 tabindex="-1" ref=${heading}>${say("helpers.passwordOf", name)}</h2>
    <p><code class="password">${password}</code></p>
    <p>${say("helpers.how", addressOf("organiser"), say("token.staff"), name)}</p>
    <p class="note">${say("helpers.only")}</p>
    <${OwnMachineWarning} />
    <${Button} label=${say("helpers.putAway")} onClick=${putAway} />
  </section>`;
}

/** @type {(props: {contest: Contest, isOrganiser: boolean}) => View} */
export default function Staff({ contest, isOrganiser }) {
  const [[staff, reload], ask] = [usePoll(staffList), useAsk()];
  const [fresh, setFresh] = useState(/** @type {StaffMember[]} */ ([]));
  const putAway = (/** @type {string} */ name) => setFresh((now) => now.filter((one) => one.name !== name));
  const show = (/** @type {StaffMember} */ member) => {
    putAway(member.name);
    setFresh((now) => [member, ...now]);
  };
  /** @type {(values: Values, form: HTMLFormElement) => Promise<void>} */
  const add = async ({ name }, form) => {
    show(await appoint(name));
    form.reset();
    await reload();
  };
  /** @type {(kind: string, name: string, act: () => Promise<unknown>) => View} */
  const button = (kind, name, act) => {
    const [title, loses, label] = ["Her", "Does", ""].map((part) => say(`helpers.${kind}${part}`, name));
    return htm`<${Button} label=${label} onClick=${() => ask({ title, loses, label, act })} />`;
  };
  const tools = (/** @type {string} */ name) => [
    button("reset", name, () => newStaffPassword(name).then(show)),
    button("dismiss", name, async () => {
      await dismiss(name);
      putAway(name);
      await reload();
    }),
  ];
  const rows = staff?.map(
    ({ name, number }) => htm`<${Row} key=${number} of=${name} facts=${htm`<b>${name}</b>`}>
      ${isOrganiser && tools(name)}
    <//>`,
  );
  const form = htm`<${Form} label=${say("helpers.appoint")} act=${add}>
    <div class="fields">
      <${Field} label=${say("helpers.name")} name="name" required maxlength=${NAME_CHARACTERS} autocomplete="off" />
    </div>
  <//>`;
  return htm`<div id="staff">
    ${fresh.map((one) => htm`<${NewPassword} key=${one.password} member=${one} putAway=${() => putAway(one.name)} />`)}
    <${Section} title=${say("organiser.staff")}>
      <p class="note">${say("helpers.about", titleOf(contest))}</p>
      <${Rows}>${rows}<//>
      ${isOrganiser && form}
    <//>
  </div>`;
}
