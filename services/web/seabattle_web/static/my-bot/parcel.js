// Makes the one file that is sent, or says why the arena would not take it.

/** @import { Item } from "../kit/items.js" */
/** @import { Parcel } from "./types.js" */

import { Refusal } from "../requests.js";
import { number, say } from "../words.js";
import { withoutJunk } from "./junk.js";
import { tarOf } from "./tar.js";

export const MOST_MB = 20;
export const MOST_FILES = 2000;
const MOST_BYTES = MOST_MB * 2 ** 20;

/**
 * Gives a copy, since a file that is edited or locked fails in mid-request like an arena that is away.
 * @type {(path: string, open: () => Promise<Blob>) => Promise<Blob>}
 */
async function contentOf(path, open) {
  const unreadable = () => Promise.reject(new Refusal(say("unfit.unreadable", path)));
  const file = await open().catch(unreadable);
  if (file.size > MOST_BYTES) throw new Refusal(say("unfit.large", path, MOST_MB));
  return new Blob([await file.arrayBuffer().catch(unreadable)]);
}

/** @type {(top: Item[]) => Promise<Blob>} */
async function packed(top) {
  /** @type {Map<string, Blob>} */
  const files = new Map();
  const tooLarge = new Refusal(say("unfit.largeTogether", MOST_MB));
  let bytes = 0;
  /** @type {(items: Item[], folder: string) => Promise<void>} */
  const gather = async (items, folder) => {
    for (const item of items) {
      const path = folder + item.name;
      if ("list" in item) {
        const inside = await item.list().catch(() => Promise.reject(new Refusal(say("unfit.unreadable", path))));
        await gather(withoutJunk(inside), `${path}/`);
        continue;
      }
      const content = await contentOf(path, item.file);
      if (files.set(path, content).size > MOST_FILES) throw new Refusal(say("unfit.many", number(MOST_FILES), path));
      if ((bytes += content.size) > MOST_BYTES) throw tooLarge;
    }
  };
  await gather(withoutJunk(top), "");
  if (!files.size) throw new Refusal(say("unfit.empty"));
  const tar = tarOf(files);
  if (tar.size > MOST_BYTES) throw tooLarge;
  return tar;
}

/** @type {(items: Item[]) => Promise<Parcel>} */
export async function parcelOf(items) {
  const only = items.length === 1 ? items[0] : null;
  if (only && "file" in only) return { filename: only.name, bytes: await contentOf(only.name, only.file) };
  return { filename: `${only?.name ?? "files"}.tar`, bytes: await packed(items) };
}
