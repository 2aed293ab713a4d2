// The form for signing in.

/** @import { Session } from "./types.js" */

import { html, refill } from "../dom.js";
import { dim } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";
import { signIn } from "./requests.js";

// `new URL` will not do: the text may have quotes or a variable's name around it, and browsers differ on amqp://.
const IN_URL = /[a-z]:\/\/(?:bot\.)?([^\s:/@]+):(\S+)@/i;

/** @type {(text: string) => string} */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * Shows the form until somebody has signed in.
 * @type {(node: HTMLElement, notice: string, signal: AbortSignal) => Promise<Session>}
 */
export function awaitSignIn(node, notice, signal) {
  const plain = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
  const name = html("input", { name: "username", autocomplete: "username", ...plain });
  const password = html("input", { name: "password", type: "password", autocomplete: "current-password" });
  const [go, alert] = [html("button", { class: "main" }, say("signIn.go")), html("p", { role: "alert" }, notice)];
  // A URL is taken apart at once, which hides its password, and gives a password manager the right two things.
  const splitUrl = () => {
    const found = IN_URL.exec(name.value) ?? IN_URL.exec(password.value);
    if (found) [name.value, password.value] = found.slice(1).map(unescaped);
  };
  const oninput = (/** @type {InputEvent} */ event) => event.inputType?.startsWith("insertFrom") && splitUrl();

  return new Promise((resolve, reject) => {
    let asking = false;
    /** @param {SubmitEvent} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (asking) return;
      splitUrl();
      const blank = [name, password].find((field) => !field.value.trim());
      refill(alert, blank && say("signIn.blank"));
      if (blank) return blank.focus();
      dim(go, (asking = true));
      try {
        resolve(await signIn(name.value, password.value, signal));
      } catch (error) {
        if (error instanceof Refusal) refill(alert, error.message);
        else reject(error);
      } finally {
        dim(go, (asking = false));
      }
    };
    const form = html(
      "form",
      { class: "sign-in", method: "post", onsubmit, oninput, onchange: splitUrl },
      html("p", null, say("signIn.why")),
      html("label", null, say("signIn.name"), name),
      html("label", null, say("signIn.password"), password),
      go,
      alert,
      html("p", { class: "note" }, say("signIn.url")),
      html("p", { class: "note" }, say("signIn.organiser")),
    );
    node.replaceChildren(form);
  });
}
