// CodeMirror as a component.
//
// It stands in a shadow root. There it styles itself with a constructed style sheet, which the page's policy allows,
// where in the document it would add a <style> element.

/** @import { View } from "../kit/preact.js" */
/** @import { Spot } from "./types.js" */

import { htm, useLayoutEffect, useRef } from "../kit/preact.js";
import { NotLoaded } from "../loading.js";
import { preferences } from "../preferences.js";
import {
  Annotation,
  Decoration,
  EditorState,
  EditorView,
  StateEffect,
  StateField,
  Transaction,
  autocompletion,
  bracketMatching,
  closeBrackets,
  drawSelection,
  highlightActiveLineGutter,
  highlightSelectionMatches,
  highlightSpecialChars,
  history,
  indentOnInput,
  indentUnit,
  isolateHistory,
  lineNumbers,
  syntaxTree,
} from "../vendor/editor/codemirror.js";
import { say } from "../words.js";
import { grammarOf } from "./grammars.js";
import { keys } from "./keys.js";
import { look } from "./look.js";
import { changesBetween } from "./merging.js";
import { EDITOR_IN_RUSSIAN } from "./phrases.js";

/**
 * @typedef {object} Handle
 * @property {EditorView} view
 * @property {string} path Of the file that is shown.
 * @property {(text: string) => void} put Replaces its text, as an edit that she can undo.
 */

/** On a change that was not made in the editor. */
const arrived = Annotation.define();

/** @type {import("@codemirror/state").StateEffectType<number>} */
const markAt = StateEffect.define();
const markedLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const at = effects.find((effect) => effect.is(markAt))?.value;
    if (at !== undefined) return Decoration.set(Decoration.line({ class: "cm-marked" }).range(at));
    return docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * The file's own step of indentation, if it has one.
 * @type {(text: string) => string}
 */
const indentIn = (text) => /[:{]\r?\n+(\t| {2,8})\S/.exec(text)?.[1] ?? "    ";

/** @type {(path: string, text: string, edited?: (text: string) => void) => EditorState} */
const newState = (path, text, edited) =>
  EditorState.create({
    doc: text,
    extensions: [
      [lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), highlightSelectionMatches(), markedLine],
      [drawSelection(), history(), bracketMatching(), closeBrackets(), autocompletion({ icons: false })],
      [indentOnInput(), indentUnit.of(indentIn(text)), keys(), look],
      EditorState.readOnly.of(!edited),
      EditorState.phrases.of(preferences.language === "ru" ? EDITOR_IN_RUSSIAN : {}),
      EditorView.contentAttributes.of({ "aria-label": say("editor.of", path), tabindex: "0" }),
      EditorView.updateListener.of(({ state, transactions }) => {
        if (transactions.some((one) => one.docChanged && !one.annotation(arrived))) edited?.(state.doc.toString());
      }),
    ],
  });

/** @type {(view: EditorView, line: number, column?: number) => void} */
function goTo(view, line, column) {
  const { doc } = view.state;
  const { from, to, text } = doc.line(Math.min(Math.max(1, line), doc.lines));
  const anchor = Math.min(to, from + Math.max(0, column ? column - 1 : text.search(/\S/)));
  view.dispatch({ selection: { anchor }, effects: [markAt.of(from), EditorView.scrollIntoView(anchor)] });
  view.focus();
}

/**
 * Shows a file, and goes to a line of it whenever `spot` is a new object. Each file keeps its cursor and its history.
 * Without `edited` they are read-only, and with a null `text` it is hidden.
 * @type {(props: {path: string, text: string | null, spot: Spot | null, edited?: (path: string, text: string) => void,
 *   handle?: {current: Handle | null}}) => View}
 */
export function Editor({ path, text, spot, edited, handle }) {
  const [host, shown] = [useRef(/** @type {HTMLElement | null} */ (null)), useRef("")];
  const editor = useRef(/** @type {EditorView | null} */ (null));
  const others = useRef(/** @type {Map<string, EditorState>} */ (new Map())).current;

  useLayoutEffect(() => {
    const view = (editor.current = new EditorView({ parent: host.current?.attachShadow({ mode: "open" }) }));
    /** @param {string} wanted */
    const put = (wanted) =>
      view.dispatch({
        changes: changesBetween(view.state.doc.toString(), wanted),
        annotations: isolateHistory.of("full"),
      });
    if (handle) handle.current = { view, put, path };
    return () => {
      view.destroy();
      if (handle) handle.current = null;
    };
  }, []);

  useLayoutEffect(() => {
    const view = /** @type {EditorView} */ (editor.current);
    others.set(shown.current, view.state);
    shown.current = path;
    if (handle?.current) handle.current.path = path;
    view.setState(others.get(path) ?? newState(path, text ?? "", edited && ((typed) => edited(path, typed))));
    view.dispatch({ scrollIntoView: true });
    grammarOf(path).then(
      (grammar) => {
        const isWanted = shown.current === path && syntaxTree(view.state).type.name === "";
        if (isWanted) view.dispatch({ effects: StateEffect.appendConfig.of(grammar) });
      },
      (error) => error instanceof NotLoaded || Promise.reject(error), // She can write without colours.
    );
  }, [path]);

  useLayoutEffect(() => {
    const view = /** @type {EditorView} */ (editor.current);
    const changes = changesBetween(view.state.doc.toString(), text ?? "");
    if (changes.length > 0)
      view.dispatch({ changes, annotations: [arrived.of(true), Transaction.addToHistory.of(false)] });
  }, [path, text]);

  useLayoutEffect(() => {
    if (spot?.path !== path || spot.line === undefined || !editor.current) return;
    if (spot.line > 0) goTo(editor.current, spot.line, spot.column);
    host.current?.scrollIntoView({ block: "nearest" });
  }, [spot]);

  // Outside the root a key seems to come from this plain element, and a replay would take Space for its own.
  const keepInside = (/** @type {Event} */ event) => event.stopPropagation();
  return htm`<div class="editor" ref=${host} hidden=${text === null} onKeyDown=${keepInside} />`;
}
