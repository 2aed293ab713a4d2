// The staff's choice of an account.

/** @import { View } from "../kit/preact.js" */

import { NameField } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { json, path, refusalOf } from "../requests.js";
import { say } from "../words.js";

/** @typedef {{name: string, title: string | null, full_name: string | null}} Person */
/** @typedef {{name: string, label: string | null, members: string[]}} Team */

/**
 * Who is behind each account that she may open. The gateway holds the staff to their own contest's.
 * @type {(signal: AbortSignal) => Promise<Map<string, string>>}
 */
async function knownAccounts(signal) {
  /** @type {[{registered: Person[]}, Team[]]} */
  const [{ registered }, teams] = await Promise.all([
    json("GET", path("contest", "people"), { signal }),
    json("GET", path("contest", "teams"), { signal }),
  ]);
  const known = new Map(registered.map((one) => [one.name, one.full_name || one.title || ""]));
  for (const { name, label, members } of teams)
    known.set(name, [label, members.map((one) => known.get(one) || one).join(", ")].filter(Boolean).join(": "));
  return known;
}

/** @type {(kind: string, values: Record<string, string>, form: HTMLFormElement) => Promise<void>} */
async function open(kind, { account }, form) {
  const { name } = await json("GET", path("account"), { query: { called: account.trim() } }).catch((error) => {
    throw error.status === 404 ? refusalOf({ code: "no_account", values: { name: account.trim() } }) : error;
  });
  if (form.isConnected) location.hash = `#/${kind}/${name}`;
}

/** @type {(props: {kind: string, opened: string | null}) => View} */
export function AccountChoice({ kind, opened }) {
  const [known] = useLoad(knownAccounts);
  const whose = opened && known?.get(opened);
  return htm`<${Form} class="account" label=${say("account.open")} act=${open.bind(null, kind)}>
      <${NameField} label=${say("account.name")} name="account" list="accounts" required />
      <datalist id="accounts">
        ${[...(known ?? [])].map(([name, who]) => htm`<option value=${name}>${who}</option>`)}
      </datalist>
    <//>
    ${whose && htm`<p id="whose"><b>${whose}</b> (${opened})</p>`}`;
}
