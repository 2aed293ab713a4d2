// Where a student who has the organiser's link makes her own account.

import { path } from "../api.js";
import { html, link } from "../dom.js";
import { VERBATIM, askingForm, field, input, note } from "../my-bot/forms.js";
import { json, signIn } from "../my-bot/requests.js";
import { botUrl } from "../organiser/addresses.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";

const NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;

/** @typedef {{name: string, password: string}} Login */

/**
 * By the link's code, so that a change of language does not lose the only copy of a password.
 * @type {Map<string, Login>}
 */
const made = new Map();

/** @type {(code: string, login: Login) => HTMLElement} */
function welcome(code, login) {
  const facts = Object.entries({
    "signIn.name": login.name,
    "signIn.password": login.password,
    "join.url": botUrl(login),
  });
  const onward = Object.assign(link(["my-bot"], `${say("join.onward")} →`), { className: "button main" });
  // The next person at this browser must not find it by going back.
  addEventListener("hashchange", () => made.delete(code), { once: true });
  return html(
    "div",
    { id: "welcome" },
    html("h2", { tabindex: -1 }, say("join.done")),
    html("p", null, say("join.keep")),
    html(
      "dl",
      null,
      facts.map(([phrase, value]) => [html("dt", null, say(phrase)), html("dd", null, html("code", null, value))]),
    ),
    onward,
  );
}

/** @type {(code: string, joined: (login: Login) => void, signal: AbortSignal) => HTMLElement} */
function signUpForm(code, joined, signal) {
  const controls = {
    name: input({ required: true, maxlength: 40, autocomplete: "off", ...VERBATIM }),
    full_name: input({ required: true, maxlength: 200, autocomplete: "name" }),
    roster_id: input({ maxlength: 200, autocomplete: "off", ...VERBATIM }),
    email: input({ type: "email", maxlength: 200, autocomplete: "email" }),
  };
  const join = async () => {
    if (!NAME.test(controls.name.value.trim().toLowerCase())) throw new Refusal(422, say("account.malformed"));
    const said = Object.fromEntries(Object.entries(controls).map(([key, control]) => [key, control.value]));
    /** @type {Login} */
    const login = await json("POST", path("sign-up", code), signal, said).catch((error) => {
      if (error.status !== 409) throw error;
      throw new Refusal(409, say(error.message.includes(" is taken") ? "join.taken" : "join.full"));
    });
    made.set(code, login);
    await signIn(login.name, login.password, signal).catch(() => {}); // She can still do that herself.
    joined(login);
  };
  const [name, ...personal] = Object.entries(controls).map(([key, control]) => field(`join.${key}`, control));
  const members = [name, note("join.public"), personal, note("join.private")];
  return Object.assign(askingForm("join.go", join, members), { className: "sign-in" });
}

/** @type {(main: HTMLElement, visit: {id: string, signal: AbortSignal}) => Promise<void>} */
export async function signUpPage(main, { id: code, signal }) {
  document.title = `${say("join.title")} · ${say("name")}`;
  const stage = html("div");
  main.append(html("div", { class: "my-bot" }, html("h1", null, say("join.title")), stage));
  /** @param {Login} login */
  const joined = (login) => {
    stage.replaceChildren(welcome(code, login));
    stage.querySelector("h2").focus();
  };
  const login = made.get(code);
  if (login) return joined(login);
  const found = await json("GET", path("sign-up", code), signal).catch((error) =>
    error.status === 404 ? null : Promise.reject(error),
  );
  if (found?.places) stage.append(signUpForm(code, joined, signal));
  else stage.append(html("p", { role: "alert" }, say(found ? "join.full" : "join.revoked")));
}
