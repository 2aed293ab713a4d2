// A version's log, in which each of her own files and lines leads to the editor.

/** @import { View } from "../kit/preact.js" */
/** @import { Version } from "./types.js" */

import { Printout } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { namesALine } from "../kit/places.js";
import { htm } from "../kit/preact.js";
import { orRefusal, withQuery } from "../requests.js";
import { sourcesOf } from "./requests.js";

/** @typedef {(version: string) => (file: string, line: number, column?: number) => void} GoIn Beside the editor. */

/** @type {(props: {bot: string, version: Version, goIn?: GoIn}) => View} */
export function VersionLog({ bot, version: { version: hash, number, log }, goIn }) {
  const isWanted = namesALine(log); // The files may be megabytes, and most logs name none.
  const [sources] = useLoad(
    async (signal) => (isWanted ? sourcesOf(bot, hash, signal).catch(orRefusal) : []),
    [bot, hash, isWanted],
  );
  const files = Array.isArray(sources) ? sources.map(({ path }) => path) : [];
  /** @type {(file: string, line: number) => string} */
  const hrefOf = (file, line) => withQuery(`#/write/${encodeURIComponent(bot)}`, { file, line, version: number });
  return htm`<${Printout} text=${log} files=${files} hrefOf=${hrefOf} go=${goIn?.(String(number))} />`;
}
