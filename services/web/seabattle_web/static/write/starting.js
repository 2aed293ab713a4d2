// Replacing the draft with a starter, a version, or a step of the guide. She is warned if work would be lost.

/** @import { Values } from "../kit/forms.js" */
/** @import { Version } from "../my-bot/types.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Handle } from "./editor.js" */
/** @import { Origin, Source, Spot } from "./types.js" */

import { useAsk } from "../kit/dialogue.js";
import { Select } from "../kit/fields.js";
import { htm, useRef } from "../kit/preact.js";
import { languageName } from "../my-bot/naming.js";
import { sourcesOf } from "../my-bot/requests.js";
import { orNull } from "../requests.js";
import { moment, say } from "../words.js";
import { LANGUAGES, languageOf } from "./grammars.js";
import { starterOf } from "./requests.js";

/** @typedef {ReturnType<typeof useStarting>} Starting */

// If the draft is the same as an older one still, she is only warned without need.
const VERSIONS_COMPARED = 5;
const PYTHON_FILE = "bot.py";

/**
 * All of them while no worker has said which it has.
 * @type {(languages: string[]) => string[]}
 */
const startersOf = (languages) => LANGUAGES.filter((one) => languages.length === 0 || languages.includes(one));

/** @type {(versions: Version[], languages: string[]) => Origin} */
export function firstOrigin(versions, languages) {
  const own = versions.find(({ chosen }) => chosen) ?? versions[0];
  return own ? { version: own.version } : { language: startersOf(languages)[0] };
}

/** @type {(draft: Draft, source: Source) => boolean} */
export const has = (draft, { path, text, size }) =>
  draft.text(path) === text && (text !== null || draft.files.get(path)?.size === size);

/** @type {(draft: Draft, sources: Source[]) => boolean} */
export const isSame = (draft, sources) =>
  sources.length === draft.paths.length && sources.every((one) => has(draft, one));

/**
 * Whether the draft has anything that could not be had again from a starter or a version.
 * @type {(draft: Draft, versions: Version[]) => Promise<boolean>}
 */
async function hasOwnWork(draft, versions) {
  const [first, ...others] = draft.paths;
  if (!first) return false;
  const language = others.length === 0 && languageOf(first);
  if (language && draft.text(first) === (await starterOf(language))) return false;
  for (const { version } of versions.filter(({ files }) => files === draft.paths.length).slice(0, VERSIONS_COMPARED))
    if (isSame(draft, (await sourcesOf(draft.bot, version).catch(orNull)) ?? [])) return false;
  return true;
}

/**
 * @param {{draft: Draft, versions: Version[], languages: string[], editor: {current: Handle | null},
 *   open: (spot: Spot) => void}} bench
 */
export function useStarting({ draft, versions, languages, editor, open }) {
  const [ask, lastPut] = [useAsk(), useRef("")];
  /** Gives the function that replaces the draft as it is now, and the warning if there is cause for one. */
  const prepare = async () => {
    await draft.sync();
    const base = draft.revision;
    const isAsPut = draft.paths.length === 1 && draft.text(draft.paths[0]) === lastPut.current;
    const loses = !isAsPut && (await hasOwnWork(draft, versions)) ? say("origin.loses") : undefined;
    return { loses, replace: (/** @type {Origin} */ origin) => draft.replace(origin, base) };
  };

  const choose = async () => {
    const { loses, replace } = await prepare();
    const options = [
      ...(draft.earlierAt ? [["earlier", say("origin.earlier", moment(draft.earlierAt))]] : []),
      ...startersOf(languages).map((one) => [`language ${one}`, say("origin.starter", languageName(one))]),
      ...versions.map(({ version, number }) => [`version ${version}`, say("version.number", number)]),
    ];
    const act = async (/** @type {Values} */ { origin }) => {
      const [kind, name] = origin.split(" ");
      await replace(kind === "version" ? { version: name } : kind === "language" ? { language: name } : { earlier: true });
      open({ path: "" });
    };
    const fields = htm`<div class="fields">
      <${Select} label=${say("origin.which")} name="origin" options=${options} />
    </div>`;
    ask({ title: say("origin.title"), label: say("origin.go"), fields, loses, isGrave: Boolean(loses), act });
  };

  /** @type {(version: string, spot: Spot) => Promise<void>} */
  const fromVersion = async (version, spot) => {
    const { loses, replace } = await prepare();
    const act = () => replace({ version }).then(() => open(spot));
    return loses ? ask({ title: say("origin.title"), label: say("origin.go"), loses, act }) : act();
  };

  /** In a Python bot it takes the place of bot.py alone. @type {(code: string) => Promise<void>} */
  const putPython = async (code) => {
    const { loses, replace } = await prepare();
    const isThere = draft.text(PYTHON_FILE) !== null;
    const act = async () => {
      if (!isThere) await replace({ language: "python" });
      if (editor.current?.path === PYTHON_FILE) editor.current.put(code);
      else draft.edit(PYTHON_FILE, code);
      lastPut.current = code;
      open({ path: PYTHON_FILE, line: 0 });
    };
    if (!loses && (isThere || draft.paths.length === 0)) return act();
    const lost = isThere ? say("origin.losesFile", PYTHON_FILE) : `${say("origin.toPython")} ${loses ?? ""}`;
    ask({ title: say("origin.useStep"), label: say("origin.go"), loses: lost, act });
  };
  return { choose, fromVersion, putPython };
}
