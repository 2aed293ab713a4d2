// Where files are dropped or picked, and sent.

/** @import { Item, Version } from "./types.js" */

import { html, refill } from "../dom.js";
import { button, dim } from "../play/buttons.js";
import { Refusal } from "../play/requests.js";
import { say } from "../words.js";
import { dropped, picked } from "./items.js";
import { MOST_MB, Unfit, parcelOf } from "./parcel.js";
import { handIn } from "./requests.js";

/** @type {(phrase: string, attributes: object, take: (items: Item[]) => void, kind?: string) => HTMLElement[]} */
export function picker(phrase, attributes, take, kind) {
  const onchange = () => {
    take(picked([...input.files]));
    input.value = ""; // So that the same file can be picked again after an edit.
  };
  const input = html("input", { type: "file", hidden: true, onchange, ...attributes });
  return [button(phrase, () => input.click(), kind), input];
}

/**
 * A drop counts anywhere on the page, or a near miss would make the browser open the file instead.
 * @type {(zone: HTMLElement, take: (items: Item[]) => void, signal: AbortSignal) => void}
 */
export function acceptDrops(zone, take, signal) {
  /** @param {DragEvent} event */
  const handle = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(dropped(event.dataTransfer));
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    document.addEventListener(type, handle, { signal });
}

/** @type {(bot: string, sent: (version: Version) => Promise<void>, signal: AbortSignal) => HTMLElement} */
export function sendingView(bot, sent, signal) {
  const [progress, alert] = [html("p", { role: "status" }), html("p", { role: "alert" })];
  let busy = false;
  /** @param {boolean} now */
  const setBusy = (now) => {
    busy = now;
    for (const one of zone.querySelectorAll("button")) dim(one, now);
    refill(progress, now && say("send.reading"));
  };
  /** @param {Item[]} items */
  const send = async (items) => {
    if (busy) return refill(alert, say("send.busy"));
    refill(alert);
    setBusy(true);
    let isSent = false;
    try {
      const parcel = await parcelOf(items);
      refill(progress, say("send.sending", parcel.filename));
      const version = await handIn(bot, parcel, signal);
      isSent = true;
      await sent(version);
    } catch (error) {
      if (error instanceof Refusal || error instanceof Unfit) {
        // Without the arena's own refusal, the files may well have arrived.
        const isSure = !isSent && !(error instanceof Refusal && error.status >= 500);
        refill(alert, isSure && `${say("send.failed")} `, error.message);
      } else if (!signal.aborted) throw error;
    } finally {
      setBusy(false);
    }
  };
  /** @type {HTMLElement} */
  const zone = html(
    "div",
    { class: "drop" },
    html("p", { class: "invite" }, say("send.drop")),
    html(
      "div",
      { class: "tools" },
      picker("send.files", { multiple: true }, send, "main"),
      picker("send.folder", { webkitdirectory: true }, send),
    ),
    html("p", { class: "note" }, say("send.what", MOST_MB)),
    progress,
    alert,
  );
  acceptDrops(zone, send, signal);
  return zone;
}
