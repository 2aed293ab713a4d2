// An assignment's checks, each with how much of its result would be luck.

/** @import { Check } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Threshold } from "../types.js" */
/** @import { CheckDraft } from "./draft.js" */

import { NumberField, Select } from "../../kit/fields.js";
import { Button } from "../../kit/forms.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useRef } from "../../kit/preact.js";
import { BUILT_INS } from "../../my-bot/naming.js";
import { orRefusal, pause, Refusal } from "../../requests.js";
import { percent, say } from "../../words.js";
import { thresholdOf } from "../requests.js";
import { checkOf, newCheck } from "./draft.js";
import { POINTS, inputsOf, withChange } from "./inputs.js";

const [MOST_CHECKS, MOST_GAMES, TYPING_MS] = [10, 10_000, 300];
const RIVALS = BUILT_INS.map((name) => [name, name]);

/** @type {(threshold: Threshold, rival: string) => string} */
export const luckInWords = ({ doubt, low, high }, rival) =>
  say(`luck.${doubt ?? "little"}`, percent(low), percent(high), rival);

/** @type {(props: Check) => View} */
function Luck({ rival, games, wins }) {
  const [found] = useLoad(
    async (signal) => {
      if (!(wins >= 1 && wins <= games && games <= MOST_GAMES)) return null;
      await pause(TYPING_MS, signal);
      return thresholdOf({ rival, games, wins, points: 1 }).catch(orRefusal);
    },
    [rival, games, wins],
  );
  const threshold = found instanceof Refusal ? null : found; // Saving will say what is wrong.
  return htm`<p role="status" class=${threshold?.doubt ? "luck doubtful" : "luck note"}>
    ${threshold && luckInWords(threshold, rival)}
  </p>`;
}

/** @type {(props: {checks: CheckDraft[], isFrozen: boolean, edit: (checks: CheckDraft[]) => void}) => View} */
export function Checks({ checks, isFrozen, edit }) {
  const adder = useRef(/** @type {HTMLElement | null} */ (null));
  /** @type {(check: CheckDraft, place: number) => View} */
  const row = (check, place) => {
    const input = inputsOf(check, (change) => edit(withChange(checks, check.key, change)));
    const remove = () => {
      edit(checks.filter((one) => one !== check));
      adder.current?.focus();
    };
    return htm`<div class="check" key=${check.key} role="group" aria-label=${say("form.check", place + 1)}>
      <div class="fields">
        <${Select} label=${say("ladder.rival")} options=${RIVALS} ...${input("rival")} />
        <${NumberField} label=${say("form.games")} max=${MOST_GAMES} ...${input("games")} />
        <${NumberField} label=${say("form.wins")} max=${check.games} ...${input("wins")} />
        <${NumberField} label=${say("form.points")} ...${POINTS} ...${input("points")} />
        ${isFrozen || htm`<${Button} label=${say("form.remove")} onClick=${remove} />`}
      </div>
      ${isFrozen || htm`<${Luck} ...${checkOf(check)} />`}
    </div>`;
  };
  const isFull = checks.length >= MOST_CHECKS;
  const add = () => isFull || edit([...checks, newCheck(checks.length > 0 ? "hunter" : "random")]);
  return htm`<fieldset>
    <legend>${say("form.checks")}</legend>
    <p class="note">${say("form.checksAre")}</p>
    ${checks.map(row)}
    <button type="button" ref=${adder} hidden=${isFrozen} aria-disabled=${isFull} onClick=${add}>
      ${say("form.addCheck")}
    </button>
  </fieldset>`;
}
