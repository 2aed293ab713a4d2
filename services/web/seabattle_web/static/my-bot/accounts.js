// The organiser's choice of an account.

import { get, path } from "../api.js";
import { html, refill } from "../dom.js";
import { rivals } from "../play/requests.js";
import { say } from "../words.js";

const NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;
const MOST_OFFERED = 1000;

/** @type {(signal: AbortSignal) => Promise<HTMLElement>} */
export async function accountChoice(signal) {
  /** @type {[{bots: {name: string, title: string | null}[]}, {built_ins: string[]} | null]} */
  const [{ bots }, others] = await Promise.all([get(path("bots"), { limit: MOST_OFFERED }, signal), rivals(signal)]);
  const options = bots
    .filter(({ name }) => !others?.built_ins.includes(name))
    .map(({ name, title }) => html("option", { value: name }, title));
  const field = html("input", { list: "accounts", autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
  const alert = html("p", { role: "alert" });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const name = field.value.trim().toLowerCase().replace(/^@/, "");
    refill(alert, !NAME.test(name) && say("account.malformed"));
    if (NAME.test(name)) location.hash = `#/my-bot/${name}`;
  };
  return html(
    "form",
    { class: "account", onsubmit },
    html("label", null, say("account.name"), field),
    html("datalist", { id: "accounts" }, options),
    html("button", null, say("account.open")),
    alert,
  );
}
