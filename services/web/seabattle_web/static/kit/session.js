// Signing in and out, and the frame of a screen that is behind a sign-in.

/** @import { View } from "./preact.js" */

import { Refusal, json, keepUnanswered, orNull, path, refusalOf, request } from "../requests.js";
import { say } from "../words.js";
import { Dialogues, useAsk } from "./dialogue.js";
import { Action, Alert, Tools } from "./forms.js";
import "./phrases.js";
import { htm, useErrorBoundary, useRef, useState } from "./preact.js";
import { ARENA_PATH, botsEditedBy, forgetUnsaved, openDrafts } from "./unsaved.js";

/**
 * @typedef {object} Session
 * @property {string | null} name Null if nobody is signed in. For one of a team, it is the team's account.
 * @property {boolean} organiser
 * @property {string | null} person An author's own account.
 * @property {string | null} staff_of The contest, for one of its staff.
 */

/** @typedef {{entered: (session: Session) => void, isAgain: boolean}} SignInProps */

// `new URL` will not do: the text may have quotes or a variable's name around it, and browsers differ on amqp://.
const IN_URL = /[a-z]:\/\/(?:bot\.)?([^\s:/@]+):(\S+)@/i;

// What an author's other tabs show is as private as what this one does.
const tabs = new BroadcastChannel(`session ${ARENA_PATH}`);
tabs.onmessage = (/** @type {{data: string}} */ { data: person }) => {
  forgetUnsaved(person);
  if (document.querySelector(".forms:not(.sign-up)")) location.reload();
};

/** @type {(session: Session) => string} */
export const personOf = ({ person, name }) => person ?? name ?? "";

/** @type {(text: string) => string} */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The name and the password, if the text has a URL with those.
 * @type {(text: string) => string[] | undefined}
 */
export const loginIn = (text) => IN_URL.exec(text)?.slice(1).map(unescaped);

/**
 * Null where there is no gateway.
 * @type {(signal?: AbortSignal) => Promise<Session | null>}
 */
export const currentSession = (signal) => json("GET", path("session"), { signal }).catch(orNull);

/**
 * Whether she is the organiser, or of that contest's staff.
 * @type {(session: Session | null, contest: string | null) => boolean}
 */
export const runs = (session, contest) => Boolean(session?.organiser || (contest && session?.staff_of === contest));

/** @type {(name: string, password: string) => Promise<Session>} */
export async function signIn(name, password) {
  await request("POST", path("session"), { body: { name, password } }).catch((error) => {
    throw error.status === 401 && !error.isSpecific ? refusalOf({ status: 401, code: "wrong_password" }) : error;
  });
  const session = await currentSession();
  if (!session?.name) throw new Refusal(say("signIn.noCookie"));
  return session;
}

/** @param {string} person */
async function saveEdits(person) {
  for (const draft of openDrafts) await draft.saved();
  for (const bot of botsEditedBy(person)) await (await import("../write/draft.js")).saveLeftEdits(bot, person);
}

/**
 * The computer may be shared, so her edits must not stay in it. They are saved first, or she is asked.
 * @type {(props: {person: string, signedOut: () => void}) => View}
 */
function SignOut({ person, signedOut }) {
  const ask = useAsk();
  const leave = async () => {
    await request("DELETE", path("session"));
    keepUnanswered({}); // A key can stand for a password.
    forgetUnsaved(person);
    tabs.postMessage(person);
    signedOut();
  };
  const askFirst = (/** @type {unknown} */ error) => {
    const loses = [error instanceof Refusal ? error.message : "", say("signIn.unsavedGo")];
    ask({ title: say("signIn.unsaved"), loses, label: say("signIn.discard"), act: leave });
  };
  return htm`<${Tools}>
    <span class="note">${say("signIn.as", person)}</span>
    <${Action} label=${say("signIn.out")} act=${() => saveEdits(person).then(leave, askFirst)} />
  <//>`;
}

/**
 * Shows `SignIn` until there is a session, and then what its child makes of that, until she signs out or it lapses.
 * @param {object} props
 * @param {Session | null} props.first
 * @param {(session: Session | null) => View} props.heading
 * @param {(props: SignInProps) => View} props.SignIn
 * @param {(refusal: Refusal) => string | false} props.lapsed What to tell her, if this refusal ends her session.
 * @param {() => void} [props.signedOut]
 * @param {View} [props.notice] Shown whoever is signed in.
 * @param {(session: Session, changed: (now: Session) => void) => View} props.children
 */
export function SessionFrame({ first, heading, SignIn, lapsed, signedOut, notice, children }) {
  const [[known, setSession], [error, clearError]] = [useState(first), useErrorBoundary()];
  const [title, hasBeenIn] = [useRef(/** @type {HTMLElement | null} */ (null)), useRef(false)];
  const why = error instanceof Refusal && lapsed(error);
  if (error && !why) throw error;
  const session = error ? null : known;
  hasBeenIn.current ||= Boolean(session);

  const entered = (/** @type {Session} */ now) => {
    clearError();
    setSession(now);
    title.current?.focus();
  };
  const left = () => {
    signedOut?.();
    setSession(null);
  };
  const who = session && htm`<${Dialogues}><${SignOut} person=${personOf(session)} signedOut=${left} /><//>`;
  return htm`<div class="top"><h1 tabindex="-1" ref=${title}>${heading(session)}</h1><div>${who}</div></div>
    ${notice}
    <${Alert}>${why}<//>
    ${
      session
        ? htm`<${Dialogues}>${children(session, setSession)}<//>`
        : htm`<${SignIn} entered=${entered} isAgain=${hasBeenIn.current} />`
    }`;
}
