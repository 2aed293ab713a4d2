// The draft's files: their tabs, the editor, whether they are saved, and what she can do with each.

/** @import { Values } from "../kit/forms.js" */
/** @import { View } from "../kit/preact.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Handle } from "./editor.js" */
/** @import { Starting } from "./starting.js" */
/** @import { Spot } from "./types.js" */

import { useAsk } from "../kit/dialogue.js";
import { NameField } from "../kit/fields.js";
import { Action, Button, Tools } from "../kit/forms.js";
import { htm } from "../kit/preact.js";
import { Refusal } from "../requests.js";
import { save } from "../saving.js";
import { redo, undo } from "../vendor/editor/codemirror.js";
import { number, say } from "../words.js";
import { isPassing } from "./draft.js";
import { Editor } from "./editor.js";
import { languageOf } from "./grammars.js";
import { Conflicts, News } from "./others.js";
import { zipOfDraft } from "./requests.js";

/**
 * The file that is wanted if it is there, or else the one that most likely has the bot.
 * @type {(paths: string[], wanted: string) => string | undefined}
 */
export const shownOf = (paths, wanted) =>
  paths.find((path) => path === wanted) ??
  paths.find((path) => /^(bot|main)\./i.test(path) && languageOf(path)) ??
  paths.find(languageOf) ??
  paths[0];

/**
 * Tabs for some files, and the editor on one of them. The other properties are the editor's.
 * @type {(props: {paths: string[], path: string, text: string | null, size: number, spot: Spot,
 *   setSpot: (spot: Spot) => void, beside?: View}) => View}
 */
export function FileView({ paths, path, text, size, spot, setSpot, beside, ...rest }) {
  const tabs = paths.map(
    (one) => htm`<button type="button" key=${one} aria-pressed=${one === path} onClick=${() => setSpot({ path: one })}>
      <code>${one}</code>
    </button>`,
  );
  return htm`<div class="file-bar">
      <div class="files" role="group" aria-label=${say("file.all")}>${tabs}</div>
      ${beside}
    </div>
    ${text === null && htm`<p class="editor note">${say("file.isData", number(size))}</p>`}
    <${Editor} path=${path} text=${text} spot=${spot} ...${rest} />`;
}

/** @type {(props: {draft: Draft}) => View} */
function SaveState({ draft: { isSaved, isAtRisk, problem, conflicts } }) {
  const state = isSaved ? "saved" : conflicts.length > 0 ? "held" : problem ? "failed" : "saving";
  // Only trouble is read aloud, or a screen reader would speak at every pause.
  return htm`<span id="saved" class=${state}>${say(`save.${state}`)}</span>
    <p role="alert">
      ${state === "failed" && problem && (isPassing(problem) ? say("save.away") : problem.message)}
      ${state === "failed" && ` ${say(isAtRisk ? "save.atRisk" : "save.kept")}`}
    </p>`;
}

/**
 * A new file with no ending gets that of the bot's own, since `helper` could not be imported.
 * To rename it takes the name as it is typed, as a Makefile needs.
 * @type {(name: string, main: string, before: string) => string}
 */
const withEnding = (name, main, before) =>
  before || /\.[^/]*$/.test(name) || !languageOf(main) ? name : name + main.slice(main.lastIndexOf("."));

/** @type {(draft: Draft, path: string, setSpot: (spot: Spot) => void) => Record<string, () => void>} */
function useFileActs(draft, path, setSpot) {
  const ask = useAsk();
  /** @type {(title: string, label: string, now: string, act: (name: string) => Promise<void>) => void} */
  const askName = (title, label, now, act) =>
    ask({
      title,
      label,
      fields: htm`<${NameField} label=${say("file.name")} name="path" defaultValue=${now} required maxlength="200" />`,
      act: async (/** @type {Values} */ values) => {
        const name = withEnding(values.path.trim(), shownOf(draft.paths, "") ?? "", now);
        if (name === now) return;
        if (draft.paths.includes(name)) throw new Refusal(say("file.taken", name));
        await act(name);
        setSpot({ path: name });
      },
    });
  return {
    add: () => askName(say("file.add"), say("file.create"), "", draft.add),
    rename: () => askName(say("file.renameIt", path), say("file.rename"), path, (to) => draft.rename(path, to)),
    delete: () =>
      ask({
        title: say("file.deleteIt", path),
        loses: say("file.isLost"),
        label: say("file.delete"),
        act: draft.deleting(path),
      }),
  };
}

/**
 * @type {(props: {draft: Draft, spot: Spot, setSpot: (spot: Spot) => void, editor: {current: Handle | null},
 *   starting: Starting, hidden: boolean}) => View}
 */
export function DraftFiles({ draft, spot, setSpot, editor, starting, hidden }) {
  const path = shownOf(draft.paths, spot.path) ?? "";
  const [text, acts] = [draft.text(path), useFileActs(draft, path, setSpot)];
  const download = async () => {
    await draft.saved();
    save(await zipOfDraft(draft.bot), `${draft.bot}-draft.zip`);
  };
  const view = htm`<${FileView} paths=${draft.paths} path=${path} text=${text} size=${draft.files.get(path)?.size ?? 0}
    spot=${hidden ? null : spot} setSpot=${setSpot} handle=${editor} edited=${draft.edit.bind(draft)}
    beside=${htm`<${SaveState} draft=${draft} />`} />`;
  // A phone's keyboard has no keys for these.
  const touch = Object.entries({ undo, redo }).map(
    ([name, command], place) => htm`<${Button} class="touch" label=${"↶↷"[place]} aria-label=${say(`editor.${name}`)}
      onClick=${() => editor.current && command(editor.current.view)} />`,
  );
  return htm`<div id="draft" hidden=${hidden}>
    <${Conflicts} draft=${draft} editor=${editor} />
    ${path ? view : htm`<p class="editor note">${say("file.none")}</p>`}
    <${News} draft=${draft} />
    <${Tools} of=${say("file.all")}>
      ${text !== null && touch}
      <${Action} label=${say("origin.choose")} act=${starting.choose} />
      <${Button} label=${say("file.add")} onClick=${acts.add} />
      ${text !== null && htm`<${Button} label=${say("file.rename")} onClick=${acts.rename} />`}
      ${path && htm`<${Button} label=${say("file.delete")} onClick=${acts.delete} />`}
      ${path && htm`<${Action} label=${say("version.download")} act=${download} />`}
    <//>
    <p class="note keys">${say("editor.keys")}</p>
  </div>`;
}
