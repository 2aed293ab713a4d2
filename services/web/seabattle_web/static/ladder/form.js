// The organiser's form for a new ladder.

import { path } from "../api.js";
import { html, refill, section } from "../dom.js";
import { json } from "../my-bot/requests.js";
import { askingButton } from "../play/buttons.js";
import { rulesName } from "../play/naming.js";
import { presets } from "../play/requests.js";
import { say } from "../words.js";

/** @type {(box: HTMLElement, text: string) => HTMLElement} */
const ticked = (box, text) => html("label", { class: "tick" }, box, text);

/** @type {(signal: AbortSignal) => Promise<HTMLElement>} */
export async function ladderForm(signal) {
  const name = html("input", { name: "name", autocapitalize: "none", autocomplete: "off", spellcheck: "false" });
  const title = html("input", { name: "title", autocomplete: "off", maxlength: 200 });
  const closes = html("input", { name: "closes", type: "datetime-local" });
  const onlyHandIns = html("input", { name: "hand_ins_only", type: "checkbox" });
  const rules = (await presets(signal)).map((preset, place) =>
    html("input", { name: "rules", type: "checkbox", value: preset.name, checked: place === 0 }),
  );
  const alert = html("p", { role: "alert" });
  const problem = () => {
    if (!/^[a-z0-9][a-z0-9_-]{0,39}$/i.test(name.value.trim())) return "ladder.badName";
    if (!rules.some((box) => box.checked)) return "ladder.noRules";
    return closes.validity.badInput ? "ladder.badTime" : null;
  };
  const create = async () => {
    const wrong = problem();
    refill(alert, wrong && say(wrong));
    if (wrong) return;
    const wanted = {
      name: name.value.trim().toLowerCase(),
      title: title.value.trim() || null,
      rules: rules.filter((box) => box.checked).map((box) => box.value),
      closes_at: closes.value ? new Date(closes.value).getTime() : null,
      hand_ins_only: onlyHandIns.checked,
    };
    await json("POST", path("ladders"), signal, wanted);
    location.hash = `#/ladders/${wanted.name}`;
  };
  const go = askingButton("ladder.create", create, (why) => refill(alert, why), "main");
  go.setAttribute("type", "submit");
  const form = html(
    "form",
    { novalidate: true, onsubmit: (/** @type {SubmitEvent} */ event) => event.preventDefault() },
    html("label", null, say("ladder.name"), name),
    html("label", null, say("ladder.title"), title),
    html(
      "fieldset",
      null,
      html("legend", null, say("rules")),
      rules.map((box) => ticked(box, rulesName(box.value))),
    ),
    html("label", null, say("ladder.closing.at"), closes),
    ticked(onlyHandIns, say("ladder.onlyHandIns")),
    go,
    alert,
  );
  return section(say("ladder.new"), form);
}
