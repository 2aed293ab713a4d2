// What a team-mate, the staff or her other tab did to the draft, and her choice where that clashes with her own edits.

/** @import { View } from "../kit/preact.js" */
/** @import { Conflict, Draft } from "./draft.js" */
/** @import { Handle } from "./editor.js" */
/** @import { Choice } from "./merging.js" */
/** @import { DraftFile } from "./types.js" */

import { Button } from "../kit/forms.js";
import { someOf } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import { moment, say } from "../words.js";
import { merged } from "./merging.js";

const MOST_SHOWN = 5;

/** @type {Record<string, Choice>} */
const PICKS = {
  mine: ({ mine }) => mine,
  theirs: ({ theirs }) => theirs,
  both: ({ mine, theirs }) => [...mine, ...theirs],
};

/** @type {(draft: Draft, file: DraftFile, paths?: string) => string} */
function changeInWords({ person }, { path, by, at }, paths = path) {
  const who = by === person ? say("others.you") : (by ?? say("others.staff"));
  return say("others.changed", paths, moment(at), who);
}

/** @type {(props: {draft: Draft}) => View} */
export function News({ draft }) {
  const { changed = [], deleted = [] } = draft.news ?? {};
  const words = [...new Set(changed.map(({ by }) => by))].map((person) => {
    const files = changed.filter(({ by }) => by === person);
    return changeInWords(draft, files[0], someOf(files.map(({ path }) => path)));
  });
  if (deleted.length > 0) words.push(say("others.deleted", someOf(deleted)));
  if (draft.news?.isKept) words.push(say("others.canUndo"));
  const isShown = words.length > 0 && draft.conflicts.length === 0;
  return htm`<div id="news" class=${isShown ? "notice" : undefined}>
    <p role="status">${isShown && words.join(" ")}</p>
    ${isShown && htm`<${Button} label=${say("others.seen")} onClick=${() => draft.dismissNews()} />`}
  </div>`;
}

/** @type {(label: string, lines: string[]) => View} */
const side = (label, lines) => htm`<div>
  <p class="note">${label}</p>
  <pre class="printout" tabindex="0" role="group" aria-label=${label}>${lines.join("\n") || " "}</pre>
</div>`;

/** @type {(props: Conflict & {draft: Draft, settle: (text: string | null) => void}) => View} */
function OneConflict({ draft, path, edit, theirs, settle }) {
  const stored = theirs?.text ?? null;
  const textBy = (/** @type {Choice} */ pick) => merged(edit.before, edit.text, stored ?? "", pick).text;
  const overlaps = stored === null ? [] : merged(edit.before, edit.text, stored).overlaps;
  const choices =
    stored === null
      ? { mine: () => edit.text, theirs: () => null }
      : Object.fromEntries(Object.entries(PICKS).map(([name, pick]) => [name, () => textBy(pick)]));
  const what = theirs ? changeInWords(draft, theirs) : say("others.deleted", path);
  return htm`<div class="conflict">
    <p role="alert">${what} ${say(stored === null ? "conflict.file" : "conflict.lines")}</p>
    ${overlaps
      .slice(0, MOST_SHOWN)
      .map(
        (one) => htm`<div class="overlap">
          ${side(say("conflict.yours", one.line), one.mine)}${side(say("conflict.others"), one.theirs)}
        </div>`,
      )}
    ${overlaps.length > MOST_SHOWN && htm`<p>${say("conflict.more", overlaps.length - MOST_SHOWN)}</p>`}
    <div class="tools" role="group" aria-label=${path}>
      ${Object.entries(choices).map(
        ([name, text]) => htm`<${Button} label=${say(`conflict.${name}`)} onClick=${() => settle(text())} />`,
      )}
    </div>
  </div>`;
}

/** @type {(props: {draft: Draft, editor: {current: Handle | null}}) => View} */
export function Conflicts({ draft, editor }) {
  /** @type {(path: string, text: string | null) => void} */
  const settle = (path, text) => {
    if (path === editor.current?.path && text !== null) editor.current.put(text); // She can then undo a wrong choice.
    draft.settle(path, text);
    editor.current?.view.focus();
  };
  return draft.conflicts.map(
    (one) => htm`<${OneConflict} key=${one.path} draft=${draft} settle=${settle.bind(null, one.path)} ...${one} />`,
  );
}
