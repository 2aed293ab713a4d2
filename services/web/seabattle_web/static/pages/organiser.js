// Where the organiser runs a contest, once she has signed in with her token.

/** @import { Part } from "../organiser/types.js" */

import { NotFound, poll } from "../api.js";
import { html, link, refill } from "../dom.js";
import { askingForm, field, input, note } from "../my-bot/forms.js";
import { currentSession, signIn, signOut } from "../my-bot/requests.js";
import { loginIn } from "../my-bot/signing.js";
import { gradebookPart } from "../organiser/gradebook.js";
import { handInsPart } from "../organiser/hand-ins.js";
import { forgetPasswords } from "../organiser/passwords.js";
import { studentsPart } from "../organiser/students.js";
import { tournamentsPart } from "../organiser/tournaments.js";
import { askingButton } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";

/** @type {Map<string, Part>} */
const PARTS = new Map([
  ["students", studentsPart],
  ["hand-ins", handInsPart],
  ["tournaments", tournamentsPart],
  ["gradebook", gradebookPart],
]);

/** @type {(stage: HTMLElement, notice: string, signal: AbortSignal) => Promise<void>} */
function awaitToken(stage, notice, signal) {
  // The name is for a password manager.
  const name = input({ name: "username", autocomplete: "username", value: "organiser", hidden: true });
  const token = input({ name: "password", type: "password", autocomplete: "current-password", required: true });
  return new Promise((resolve) => {
    const enter = async () => {
      const session = await signIn(name.value, loginIn(token.value)?.[1] ?? token.value, signal).catch((error) =>
        error.message === say("signIn.wrong") ? null : Promise.reject(error),
      );
      if (!session?.organiser) throw new Refusal(401, say("token.wrong"));
      resolve();
    };
    const members = [name, html("p", null, say("token.why")), field("token.label", token)];
    const form = Object.assign(askingForm("signIn.go", enter, members), { className: "sign-in" });
    form.append(note("token.where"), html("pre", { class: "printout" }, "seabattle organiser token"));
    stage.replaceChildren(html("p", { role: "alert" }, notice), form);
    token.focus();
  });
}

/** @type {(current: string) => HTMLElement} */
function partLinks(current) {
  const links = [...PARTS.keys()].map((part) =>
    html("a", { href: `#/organiser/${part}`, "aria-current": part === current && "page" }, say(`organiser.${part}`)),
  );
  return html("nav", { "aria-label": say("organiser") }, links, link(["ladders"], `${say("organiser.ladders")} →`));
}

/**
 * Lasts as long as her session, and gives what to tell her of its end.
 * @type {(who: HTMLElement, stage: HTMLElement, part: string, visit: AbortSignal) => Promise<string>}
 */
async function attend(who, stage, part, visit) {
  const over = new AbortController();
  const signal = AbortSignal.any([visit, over.signal]);
  const [body, alert] = [html("div"), html("p", { role: "alert" })];
  stage.replaceChildren(partLinks(part), alert, body);
  try {
    return await new Promise((resolve, reject) => {
      const leave = async () => {
        await signOut(signal);
        forgetPasswords();
        resolve("");
      };
      const watchSession = async () => (await currentSession(signal))?.organiser || resolve(say("token.lapsed"));
      who.replaceChildren(askingButton("signIn.out", leave, (why) => refill(alert, why)));
      Promise.all([PARTS.get(part)?.(body, signal), poll(signal, watchSession)]).catch(reject);
    });
  } catch (error) {
    if (error instanceof Refusal && [401, 403].includes(error.status)) return say("token.lapsed");
    throw error;
  } finally {
    over.abort();
    stage.parentElement?.querySelector("dialog")?.close(); // Only its own, since the next part may be up by now.
    refill(who);
  }
}

/** @type {(main: HTMLElement, visit: {id?: string, signal: AbortSignal}) => Promise<void>} */
export async function organiserPage(main, { id, signal }) {
  const part = id || "students";
  if (!PARTS.has(part)) throw new NotFound();
  document.title = [say(`organiser.${part}`), say("organiser"), say("name")].join(" · ");
  const session = await currentSession(signal);
  const heading = html("h1", { tabindex: -1 }, say("organiser"));
  if (!session) return main.append(heading, html("p", { role: "alert" }, say("token.onlyShows")));
  const [who, stage] = [html("div", { class: "tools" }), html("div")];
  main.append(html("div", { class: "my-bot organiser" }, html("div", { class: "top" }, heading, who), stage));
  let notice = session.organiser ? await attend(who, stage, part, signal) : "";
  for (;;) {
    await awaitToken(stage, notice, signal);
    heading.focus();
    notice = await attend(who, stage, part, signal);
  }
}
