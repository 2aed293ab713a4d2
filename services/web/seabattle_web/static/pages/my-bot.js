// Where an author hands in her bot, from signing in to signing out. The organiser may open any account.

/** @import { Session } from "../my-bot/types.js" */

import { poll } from "../api.js";
import { html, link, refill } from "../dom.js";
import { accountChoice } from "../my-bot/accounts.js";
import { keepDesk } from "../my-bot/desk.js";
import { offerView } from "../my-bot/offer.js";
import { currentSession, signOut } from "../my-bot/requests.js";
import { awaitSignIn } from "../my-bot/signing.js";
import { askingButton } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";

/** @typedef {{heading: HTMLElement, who: HTMLElement, stage: HTMLElement}} Frame */

/**
 * An account's desk, or why there is none. It returns only if the session has lapsed.
 * @type {(node: HTMLElement, bot: string, session: Session, signal: AbortSignal) => Promise<string>}
 */
async function openAccount(node, bot, session, signal) {
  const closed = new AbortController();
  try {
    await keepDesk(node, bot, session.organiser, AbortSignal.any([signal, closed.signal]));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401) return error.message;
    const why = { 403: say("account.notYours", bot), 404: say("account.unknown", bot) }[error.status] ?? error.message;
    const own = !session.organiser && bot !== session.name && link(["my-bot"], `${say("my-bot")} →`);
    refill(node, html("p", { role: "alert" }, why), own);
  } finally {
    closed.abort();
  }
  return new Promise(() => {});
}

/**
 * Lasts as long as the session, and gives what to tell her of its end.
 * @type {(frame: Frame, session: Session, id: string | undefined, visit: AbortSignal) => Promise<string>}
 */
async function attend({ heading, who, stage }, session, id, visit) {
  const over = new AbortController();
  const signal = AbortSignal.any([visit, over.signal]);
  const bot = id || (session.organiser ? null : session.name);
  const [desk, alert] = [html("div"), html("p", { role: "alert" })];
  refill(heading, say("my-bot"), bot && html("small", null, ` ${bot}`));
  refill(stage, alert, session.organiser && (await accountChoice(signal)), desk);
  try {
    return await new Promise((resolve, reject) => {
      const leave = () => signOut(signal).then(() => resolve(""));
      const out = askingButton("signIn.out", leave, (why) => refill(alert, why));
      who.replaceChildren(html("span", { class: "note" }, say("signIn.as", session.name)), out);
      if (bot) openAccount(desk, bot, session, signal).then(resolve, reject);
    });
  } finally {
    over.abort();
    refill(heading, say("my-bot"));
    refill(who);
  }
}

/** @type {(frame: Frame, first: Session, id: string | undefined, signal: AbortSignal) => Promise<void>} */
async function attendEach(frame, first, id, signal) {
  let notice = first.name ? await attend(frame, first, id, signal) : "";
  for (let again = Boolean(first.name); ; again = true) {
    const signingIn = awaitSignIn(frame.stage, notice, signal);
    // What had the keyboard is gone, here and below.
    if (again) frame.stage.querySelector("input")?.focus();
    const session = await signingIn;
    frame.heading.focus();
    notice = await attend(frame, session, id, signal);
  }
}

/** @type {(main: HTMLElement, visit: {id?: string, signal: AbortSignal}) => Promise<void>} */
export async function myBotPage(main, { id, signal }) {
  const session = await currentSession(signal);
  const heading = html("h1", { tabindex: -1 }, say("my-bot"));
  if (!session) return main.append(heading, html("p", { role: "alert" }, say("signIn.onlyShows")));
  const [frame, offer] = [{ heading, who: html("div", { class: "tools" }), stage: html("div") }, offerView(signal)];
  const top = html("div", { class: "top" }, heading, frame.who);
  main.append(html("div", { class: "my-bot" }, top, offer.problem, frame.stage, offer.element));
  await Promise.all([poll(signal, offer.refresh), attendEach(frame, session, id, signal)]);
}
