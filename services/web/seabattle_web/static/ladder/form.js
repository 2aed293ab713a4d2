// The organiser's form for a new ladder.

/** @import { Values } from "../kit/forms.js" */

import { presets } from "../choices.js";
import { Field, NameField, RulesField, Tick, nameIn, rulesIn } from "../kit/fields.js";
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
  const body = { name, title, rules, closes_at, hand_ins_only: "hand_ins_only" in values };
  await json("POST", path("ladders"), { body });
  if (form.isConnected) location.hash = `#/ladders/${name}`;
}

export function LadderForm() {
  const [known] = useLoad(presets);
  if (!known) return null;
  return htm`<${Section} title=${say("ladder.new")}>
    <${Form} label=${say("ladder.create")} act=${create} novalidate>
      <div class="fields">
        <${NameField} label=${say("ladder.name")} name="name" />
        <${Field} label=${say("ladder.title")} name="title" autocomplete="off" maxlength="200" />
      </div>
      <${RulesField} presets=${known} />
      <${MomentField} label=${say("ladder.closing.at")} name="closes" />
      <${Tick} name="hand_ins_only">${say("ladder.onlyHandIns")}<//>
    <//>
  <//>`;
}
