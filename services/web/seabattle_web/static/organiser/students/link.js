// The sign-up link.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Link } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { NumberField, Tick } from "../../kit/fields.js";
import { Button, Form } from "../../kit/forms.js";
import { Section } from "../../kit/lists.js";
import { htm } from "../../kit/preact.js";
import { number, say } from "../../words.js";
import { OwnMachineWarning, addressOf } from "../addresses.js";
import { renewLink, revokeLink } from "../requests.js";

const [PLACES, MOST_PLACES] = [200, 1024];

/** @type {(props: {link: Link | null, changed: () => Promise<void>}) => View} */
export function SignUpLink({ link, changed }) {
  const [ask, loses] = [useAsk(), say("link.revoking")];
  const make = (/** @type {Values} */ { places, approval }) => {
    const act = () => renewLink({ places: Number(places), approval: Boolean(approval) }).then(changed);
    return link ? ask({ title: say("link.replaceIt"), loses, label: say("link.make"), act }) : act();
  };
  const revoke = () =>
    ask({ title: say("link.revokeIt"), loses, label: say("link.revoke"), act: () => revokeLink().then(changed) });
  const href = link && addressOf(`sign-up/${link.code}`);
  const current =
    link &&
    htm`<p><a href=${href}>${href}</a></p>
      <p class="note">${say("link.left", number(link.places))} ${link.approval && say("link.awaits")}</p>
      <${OwnMachineWarning} />`;
  const beside = link && htm`<${Button} label=${say("link.revoke")} onClick=${revoke} />`;
  return htm`<${Section} id="sign-up" title=${say("link.title")}>
    <p class="note">${say("link.what")}</p>
    <div role="status">${current}</div>
    <${Form} label=${say("link.make")} act=${make} beside=${beside}>
      <div class="fields">
        <${NumberField} label=${say("link.places")} name="places" max=${MOST_PLACES} defaultValue=${PLACES} />
      </div>
      <${Tick} name="approval" defaultChecked=${link?.approval}>${say("link.approval")}<//>
    <//>
  <//>`;
}
