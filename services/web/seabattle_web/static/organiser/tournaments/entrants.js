// Who is to play in a tournament, with which version, and the ladder that seeds them.

/** @import { View } from "../../kit/preact.js" */
/** @import { Account } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { NumberField, Select, Tick } from "../../kit/fields.js";
import { Action, Button } from "../../kit/forms.js";
import { dotted } from "../../kit/lists.js";
import { htm, useState } from "../../kit/preact.js";
import { BUILT_INS } from "../../my-bot/naming.js";
import { number, say } from "../../words.js";
import { ownName } from "../marks.js";
import { classList } from "../requests.js";
import { pinning } from "./pins.js";

const [FINALISTS, MOST_BOTS] = [8, 1024];

/**
 * @typedef {object} Entry
 * @property {string[]} bots
 * @property {Record<string, string>} pins The number of the version that a bot is to play with, if one is chosen.
 */

/** @type {(account: {name: string}) => string} */
const botOf = ({ name }) => `@${name}`;

/** @type {(accounts: Account[]) => string[]} */
export const acceptedAmong = (accounts) => accounts.filter((one) => one.hand_in && !one.barred).map(botOf);

/** @type {(account: Account, pin?: string) => View} */
function versionMark({ hand_in: handIn }, pin) {
  if (pin) return htm`<b>${say("pin.mark", pin)}</b>`;
  if (!handIn) return htm`<span class="title">${say("plan.noHandIn")}</span>`;
  const words = dotted(say("version.number", handIn.number), handIn.is_late && say("class.late"));
  return htm`<span class="accepted">${words}</span>`;
}

/** @type {(props: {accounts: Account[], ladders: string[][], entry: Entry, choose: (entry: Entry) => void}) => View} */
export function Entrants({ accounts, ladders, entry: { bots, pins }, choose }) {
  const [[ladder, setLadder], ask] = [useState(""), useAsk()];
  const offered = accounts.filter((one) => !one.barred);
  const all = [...offered.map(botOf), ...BUILT_INS];
  /** @param {(bot: string) => boolean} plays */
  const chooseThose = (plays) => choose({ bots: all.filter(plays), pins });
  /** @param {string[]} wanted */
  const chooseAccounts = (wanted) => chooseThose((bot) => (BUILT_INS.includes(bot) ? bots : wanted).includes(bot));
  const chooseBest = async (/** @type {HTMLButtonElement} */ { form }) => {
    const rated = (await classList(undefined, { ladder })).students.filter(
      (one) => typeof one.ladder?.elo === "number",
    );
    rated.sort((one, other) => Number(other.ladder?.elo) - Number(one.ladder?.elo));
    // Team-mates have one rating between them, and take one place.
    const best = rated.flatMap(({ name }) => offered.filter((one) => (one.members ?? [one.name]).includes(name)));
    chooseAccounts([...new Set(best)].slice(0, form?.finalists.valueAsNumber).map(botOf));
  };
  const pinnable = offered.filter((one) => one.hand_in && bots.includes(botOf(one)));
  const pin = () => ask(pinning(pinnable, pins, (now) => choose({ bots, pins: now })));
  /** @type {(bot: string, mark: View) => View} */
  const box = (bot, mark) => {
    const toggle = () => chooseThose((one) => bots.includes(one) !== (one === bot));
    return htm`<${Tick} checked=${bots.includes(bot)} onInput=${toggle}>${bot} ${mark}<//>`;
  };
  const finalists = htm`<div class="fields">
    <${NumberField} label=${say("plan.top")} name="finalists" min="2" max=${MOST_BOTS} defaultValue=${FINALISTS}
      onChange=${(/** @type {any} */ event) => event.target.form.chooser.click()} />
    <${Action} name="chooser" label=${say("plan.chooseTop")} act=${chooseBest} />
  </div>`;
  return htm`<fieldset id="entrants">
    <legend>${say("plan.entrants", number(bots.length))}</legend>
    <div class="tools">
      <${Button} label=${say("plan.accepted")} onClick=${() => chooseAccounts(acceptedAmong(offered))} />
      <${Button} label=${say("plan.everybody")} onClick=${() => chooseAccounts(all)} />
      <${Button} label=${say("plan.nobody")} onClick=${() => chooseAccounts([])} />
      <${Button} label=${say("pin.title")} onClick=${pin} hidden=${pinnable.length === 0} />
    </div>
    <div class="ticks">
      ${BUILT_INS.map((bot) => box(bot, htm`<span class="title">${say("plan.builtIn")}</span>`))}
      ${offered.map((one) => box(botOf(one), htm`${ownName(one)} ${versionMark(one, pins[botOf(one)])}`))}
    </div>
    ${offered.length < accounts.length && htm`<p class="note">${say("plan.barred")}</p>`}
    <div class="fields" hidden=${ladders.length === 0}>
      <${Select} label=${say("plan.seeding")} name="seed_from" options=${[["", say("plan.unseeded")], ...ladders]}
        onInput=${(/** @type {any} */ event) => setLadder(event.target.value)} />
    </div>
    ${ladder && finalists}
  </fieldset>`;
}
