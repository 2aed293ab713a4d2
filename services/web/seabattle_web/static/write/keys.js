// The editor's keys.

import {
  EditorView,
  acceptCompletion,
  closeBracketsKeymap,
  defaultKeymap,
  historyKeymap,
  indentLess,
  indentMore,
  keymap,
  searchKeymap,
} from "../vendor/editor/codemirror.js";

/**
 * Chromium keeps the colour of text that she types over, by an inline style, which the page's policy reports.
 * So the editor makes that change itself.
 * @type {(event: InputEvent, view: EditorView) => boolean}
 */
function typeOver({ inputType, data, cancelable }, view) {
  const { state } = view;
  const { from, to } = state.selection.main;
  if (inputType !== "insertText" || data === null || !cancelable || from === to || state.readOnly) return false;
  const typed = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  const isHandled = state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, typed));
  if (!isHandled) view.dispatch(typed());
  return true;
}

/**
 * Tab indents only once she has clicked in the editor or used another key there, and until she presses Escape.
 * So somebody who tabs through the page passes by, and changes nothing.
 */
export function keys() {
  let isAtWork = false;
  const watching = EditorView.domEventObservers({
    keydown({ key }) {
      if (key !== "Tab" && key !== "Shift") isAtWork = key !== "Escape";
    },
    pointerdown: () => (isAtWork = true),
    blur: () => (isAtWork &&= !document.hasFocus()), // A visit to another window is no leaving.
  });
  /** @type {import("@codemirror/view").KeyBinding} */
  const tab = {
    key: "Tab",
    run: (view) => isAtWork && (acceptCompletion(view) || indentMore(view)),
    shift: (view) => isAtWork && indentLess(view),
  };
  // The draft saves itself, and the browser would offer to save the page.
  const save = { key: "Mod-s", run: () => true };
  const bindings = [tab, save, ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap];
  return [watching, keymap.of(bindings), EditorView.domEventHandlers({ beforeinput: typeOver })];
}
