// The editor of a contest's house rules.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Form } from "../../kit/forms.js";
import { Section } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm, useLayoutEffect, useState } from "../../kit/preact.js";
import { say } from "../../words.js";
import { houseRules, saveHouseRules } from "../requests.js";
import "./phrases.js";

const CHARACTERS = 20_000;

/** @typedef {{text: string, from: string}} Draft With the saved text that it began from. */

/**
 * By contest. They outlast a change of section or language.
 * @type {Map<string, Draft>}
 */
const drafts = new Map();

/** @type {(props: {contest: string}) => View} */
export function HouseRules({ contest }) {
  const [[saved, reload], ask] = [useLoad((signal) => houseRules(contest, signal)), useAsk()];
  const [[draft, setDraft], [isSaved, setSaved]] = [useState(drafts.get(contest)), useState(false)];
  useLayoutEffect(() => {
    if (!draft) return void drafts.delete(contest);
    drafts.set(contest, draft);
    const objectTo = (/** @type {Event} */ leaving) => leaving.preventDefault();
    addEventListener("beforeunload", objectTo);
    return () => removeEventListener("beforeunload", objectTo);
  }, [draft]);
  if (saved === undefined) return null;

  const typed = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
    setDraft(target.value === saved ? undefined : { text: target.value, from: draft?.from ?? saved });
    setSaved(false);
  };
  const save = async (/** @type {Values} */ { text }) => {
    const act = async () => {
      await saveHouseRules(text);
      await reload();
      setDraft(undefined);
      setSaved(true);
    };
    // The arena keeps no earlier text.
    const now = await houseRules(contest);
    const isOvertaken = now !== (draft?.from ?? saved) && now !== text;
    if (!isOvertaken && (text.trim() || !now)) return act();
    const loses = isOvertaken ? [say("house.overtaken"), now] : say("house.emptying");
    ask({ title: say("house.replaceThem"), loses, label: say("house.replace"), act });
  };
  const link = saved && htm`<a href=${`#/contests/${contest}?house-rules`}>${say("house.public")} →</a>`;
  return htm`<${Section} id="house-rules-form" title=${say("house.title")}>
    <${Form} label=${say("house.save")} act=${save} beside=${link}>
      <p class="note">${say("house.about")}</p>
      <textarea name="text" aria-label=${say("house.title")} rows="8" maxlength=${CHARACTERS}
        value=${draft?.text ?? saved} onInput=${typed} />
    <//>
    <p role="status">${isSaved ? say("house.saved") : draft && say("house.unsaved")}</p>
  <//>`;
}
