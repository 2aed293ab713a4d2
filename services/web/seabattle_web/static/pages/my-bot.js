// Where an author hands in her bot, and sees its versions, trials and games.

import { load } from "../loading.js";
import { Desk } from "../my-bot/desk.js";
import { showToAuthor } from "../my-bot/frame.js";

/** @type {(main: HTMLElement, visit: {id?: string, query: URLSearchParams, signal: AbortSignal}) => Promise<void>} */
export async function myBotPage(main, { id, query, signal }) {
  const { PasswordChange } = query.has("password") ? await load("my-bot/password.js") : { PasswordChange: undefined };
  return showToAuthor(main, { kind: "my-bot", id, Desk, PasswordChange }, signal);
}
