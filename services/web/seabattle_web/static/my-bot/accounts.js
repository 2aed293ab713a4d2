// The organiser's choice of an account.

import { get, path } from "../api.js";
import { NameField, nameIn } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";
import { BUILT_INS } from "./naming.js";

const MOST_OFFERED = 1000;

/** @type {(signal: AbortSignal) => Promise<{name: string, title: string | null}[]>} */
const knownBots = async (signal) => (await get(path("bots"), { limit: MOST_OFFERED }, signal)).bots;

/** @param {Record<string, string>} values */
function open({ account }) {
  const name = nameIn(account);
  if (!name) throw new Refusal(say("account.malformed"));
  location.hash = `#/my-bot/${name}`;
}

export function AccountChoice() {
  const [bots = []] = useLoad(knownBots);
  const accounts = bots.filter(({ name }) => !BUILT_INS.includes(name));
  return htm`<${Form} class="account" label=${say("account.open")} act=${open}>
    <${NameField} label=${say("account.name")} name="account" list="accounts" />
    <datalist id="accounts">
      ${accounts.map(({ name, title }) => htm`<option value=${name}>${title}</option>`)}
    </datalist>
  <//>`;
}
