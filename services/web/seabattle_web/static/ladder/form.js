// The organiser's form for a new ladder.

/** @import { Contests } from "../contest/types.js" */
/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */

import { get } from "../api.js";
import { presets } from "../choices.js";
import { isInUse, optionsOf } from "../contest/naming.js";
import { Field, NameField, RulesField, Select, Tick, nameIn, rulesIn } from "../kit/fields.js";
import { Form } from "../kit/forms.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { MomentField, momentIn } from "../kit/moments.js";
import { htm } from "../kit/preact.js";
import { Refusal, json, path } from "../requests.js";
import { say } from "../words.js";

/** @type {(values: Values, form: HTMLFormElement) => Promise<void>} */
async function create(values, form) {
  const [name, rules] = [nameIn(values.name), rulesIn(form)];
  if (!name) throw new Refusal(say("ladder.badName"));
  if (rules.length === 0) throw new Refusal(say("ladder.noRules"));
  if (form.closes.validity.badInput) throw new Refusal(say("ladder.badTime"));
  const [title, closes_at] = [values.title.trim() || null, momentIn(values.closes)];
  const body = { name, title, rules, closes_at, contest: values.contest, hand_ins_only: "hand_ins_only" in values };
  await json("POST", path("ladders"), { body });
  if (form.isConnected) location.hash = `#/ladders/${name}`;
}

/**
 * With no `contest`, she chooses one.
 * @type {(props: {contest: string | null}) => View}
 */
export function LadderForm({ contest }) {
  const [found] = useLoad((signal) => Promise.all([presets(signal), get(path("contests"), null, signal)]));
  if (!found) return null;
  const [known, { contests, usual }] = /** @type {[{name: string}[], Contests]} */ (found);
  const used = contests.filter(isInUse);
  const whose =
    contest || used.length < 2
      ? htm`<input type="hidden" name="contest" value=${contest ?? used[0]?.name ?? usual} />`
      : htm`<${Select} label=${say("ladder.whose")} name="contest" options=${optionsOf(used)} />`;
  return htm`<${Section} title=${say("ladder.new")}>
    <${Form} label=${say("ladder.create")} act=${create} novalidate>
      <div class="fields">
        <${NameField} label=${say("ladder.name")} name="name" />
        <${Field} label=${say("ladder.title")} name="title" autocomplete="off" maxlength="200" />
        ${whose}
      </div>
      <${RulesField} presets=${known} />
      <${MomentField} label=${say("ladder.closing.at")} name="closes" />
      <${Tick} name="hand_ins_only">${say("ladder.onlyHandIns")}<//>
    <//>
  <//>`;
}
