// One of her versions in the editor's place, to read. An error's line is a version's, and the draft may have moved on.

/** @import { View } from "../kit/preact.js" */
/** @import { Work } from "../my-bot/work.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Starting } from "./starting.js" */
/** @import { Source, Spot } from "./types.js" */

import { Action, Alert, Button, Tools } from "../kit/forms.js";
import { htm, useLayoutEffect, useState } from "../kit/preact.js";
import { sourcesOf } from "../my-bot/requests.js";
import { Refusal, orRefusal } from "../requests.js";
import { say } from "../words.js";
import { FileView, shownOf } from "./files.js";
import { has, isSame } from "./starting.js";

/** @typedef {{version: string, sources: Source[] | Refusal}} Old */

/**
 * Gives the version that is shown: null for none, and undefined until the `first` has loaded. The function shows
 * another, unless the draft has that file just as the version does, or with no file named, all of them.
 * @type {(draft: Draft, first: string | null, firstPath: string) =>
 *   [Old | null | undefined, (version: string | null, path?: string) => Promise<void>]}
 */
export function useOldVersion(draft, first, firstPath) {
  const [old, setOld] = useState(/** @type {Old | null | undefined} */ (first ? undefined : null));
  /** @type {(version: string | null, path?: string) => Promise<void>} */
  const show = async (version, path) => {
    if (!version) return setOld(null);
    const sources = await sourcesOf(draft.bot, version).catch(orRefusal);
    if (sources instanceof Refusal) return setOld({ version, sources });
    const named = sources.find((one) => one.path === path);
    setOld((named ? has(draft, named) : isSame(draft, sources)) ? null : { version, sources });
  };
  useLayoutEffect(() => void show(first, firstPath), []);
  return [old, show];
}

/**
 * @type {(props: {old: Old, work: Work, spot: Spot, setSpot: (spot: Spot) => void, starting: Starting,
 *   leave: (spot: Spot) => void}) => View}
 */
export function OldVersion({ old: { version, sources }, work, spot, setSpot, starting, leave }) {
  const paths = sources instanceof Refusal ? [] : sources.map((one) => one.path);
  const path = shownOf(paths, spot.path) ?? "";
  const back = htm`<${Button} label=${say("old.leave")} onClick=${() => leave({ path })} />`;
  if (sources instanceof Refusal) return htm`<${Alert}>${sources.message}<//>${back}`;
  const number = work.versions.find((one) => one.version === version)?.number;
  const start = () => starting.fromVersion(version, { ...spot, path });
  return htm`<div id="old">
    <div class="notice">
      <p>${say("old.is", number ?? version)}</p>
      <${Tools}><${Action} class="main" label=${say("old.edit")} act=${start} />${back}<//>
    </div>
    <${FileView} paths=${paths} ...${sources.find((one) => one.path === path)} spot=${spot} setSpot=${setSpot} />
  </div>`;
}
