// The organiser's choice of an account.

import { get, path } from "../api.js";
import { NameField } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { json, refusalOf } from "../requests.js";
import { say } from "../words.js";
import { BUILT_INS } from "./naming.js";

const MOST_OFFERED = 1000;

/** @type {(signal: AbortSignal) => Promise<{name: string, title: string | null}[]>} */
const knownBots = async (signal) => (await get(path("bots"), { limit: MOST_OFFERED }, signal)).bots;

/** @param {Record<string, string>} values */
async function open({ account }) {
  const { name } = await json("GET", path("account"), { query: { called: account.trim() } }).catch((error) => {
    throw error.status === 404 ? refusalOf({ code: "no_account", values: { name: account.trim() } }) : error;
  });
  location.hash = `#/my-bot/${name}`;
}

export function AccountChoice() {
  const [bots = []] = useLoad(knownBots);
  const accounts = bots.filter(({ name }) => !BUILT_INS.includes(name));
  return htm`<${Form} class="account" label=${say("account.open")} act=${open}>
    <${NameField} label=${say("account.name")} name="account" list="accounts" required />
    <datalist id="accounts">
      ${accounts.map(({ name, title }) => htm`<option value=${name}>${title}</option>`)}
    </datalist>
  <//>`;
}
