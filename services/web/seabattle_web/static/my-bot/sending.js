// Where a bot's files are dropped or picked, and sent.

/** @import { Item } from "../kit/items.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { HandingIn, Version } from "./types.js" */

import { DropZone, Picker } from "../kit/files.js";
import { Alert, useAct } from "../kit/forms.js";
import { htm, useState } from "../kit/preact.js";
import { Refusal } from "../requests.js";
import { say } from "../words.js";
import { MOST_MB, parcelOf } from "./parcel.js";
import { handIn } from "./requests.js";

/** @type {(props: {bot: string, handingIn: HandingIn, sent: (version: Version) => Promise<void>}) => View} */
export function Sending({ bot, handingIn, sent }) {
  const [[why, refused], [progress, setProgress]] = [useState(""), useState("")];
  const [isBusy, run] = useAct(refused);
  /** @param {Item[]} items */
  const send = async (items) => {
    try {
      setProgress(say("send.reading"));
      const parcel = await parcelOf(items);
      setProgress(say("send.sending", parcel.filename));
      await handingIn((purpose) => handIn(bot, parcel, purpose).then(sent));
    } catch (error) {
      // Without the arena's own refusal, the files may well have arrived.
      const isSure = error instanceof Refusal && error.status < 500;
      throw isSure ? new Refusal(`${say("send.failed")} ${error.message}`) : error;
    }
  };
  const take = (/** @type {Item[]} */ items) => (isBusy ? refused(say("send.busy")) : run(() => send(items)));
  return htm`<${DropZone} invitation=${say("send.drop")} take=${take}>
    <div class="tools">
      <${Picker} label=${say("send.files")} class="main" picks=${{ multiple: true }}
        take=${take} aria-disabled=${isBusy} />
      <${Picker} label=${say("send.folder")} picks=${{ webkitdirectory: true }} take=${take} aria-disabled=${isBusy} />
    </div>
    <p class="note">${say("send.what", MOST_MB)}</p>
    <p role="status">${isBusy && progress}</p>
    <${Alert}>${why}<//>
  <//>`;
}
