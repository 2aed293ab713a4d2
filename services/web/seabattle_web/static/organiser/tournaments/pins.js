// The choice of the version that an entrant is to play with.

/** @import { Question } from "../../kit/dialogue.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Account } from "../types.js" */
/** @import { Entry } from "./entrants.js" */

import { Select } from "../../kit/fields.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { say } from "../../words.js";
import { peopleOptions } from "../marks.js";
import { versionOptions } from "../requests.js";

/** @type {(props: {account: string, pin?: string}) => View} */
function Versions({ account, pin = "" }) {
  const [[options], [chosen, setChosen]] = [useLoad((signal) => versionOptions(account, signal)), useState(pin)];
  return htm`<${Select} label=${say("pin.version")} name="version" value=${chosen}
    options=${[["", say("pin.none")], ...(options ?? [])]}
    onInput=${(/** @type {any} */ event) => setChosen(event.target.value)} />`;
}

/** @type {(accounts: Account[], pins: Entry["pins"], choose: (pins: Entry["pins"]) => void) => Question} */
export function pinning(accounts, pins, choose) {
  const options = peopleOptions(accounts);
  return {
    title: say("pin.title"),
    label: say("pin.do"),
    fields: ({ account = options[0][0] }) => htm`<div class="fields">
      <${Select} label=${say("bot")} name="account" options=${options} />
      <${Versions} key=${account} account=${account} pin=${pins[`@${account}`]} />
    </div>`,
    act: ({ account, version }) => choose({ ...pins, [`@${account}`]: version }),
  };
}
