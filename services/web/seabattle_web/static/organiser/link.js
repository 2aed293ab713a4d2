// The sign-up link.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Link } from "./types.js" */

import { html, refill, section } from "../dom.js";
import { askingForm, field, fields, note, wholeNumber } from "../my-bot/forms.js";
import { button } from "../play/buttons.js";
import { number, say } from "../words.js";
import { addressOf, ownMachineWarning } from "./addresses.js";
import { ask } from "./dialogue.js";
import { renewLink, revokeLink } from "./requests.js";

const [PLACES, MOST_PLACES] = [200, 1024];

/** @type {(changed: () => Promise<void>, signal: AbortSignal) => Row<Link | null>} */
export function linkView(changed, signal) {
  const [current, places] = [html("div", { role: "status" }), wholeNumber(1, MOST_PLACES, PLACES)];
  const renew = () => renewLink(places.valueAsNumber, signal).then(changed);
  const revoke = button("link.revoke", () =>
    ask(say("link.revokeIt"), [note("link.revoking")], "link.revoke", () => revokeLink(signal).then(changed)),
  );
  const make = async () =>
    revoke.hidden ? renew() : ask(say("link.replaceIt"), [note("link.revoking")], "link.make", renew);
  const form = askingForm("link.make", make, [fields(field("link.places", places))], revoke);
  return {
    element: Object.assign(section(say("link.title"), note("link.what"), current, form), { id: "sign-up" }),
    show(link) {
      revoke.hidden = !link;
      if (!link) return refill(current);
      const href = addressOf(`sign-up/${link.code}`);
      refill(
        current,
        html("p", null, html("a", { href }, href)),
        note("link.left", number(link.places)),
        ownMachineWarning(),
      );
    },
  };
}
