// The editor's colours and shapes. The page's style sheets do not reach into its shadow root, but their variables do.

import { EditorView, HighlightStyle, syntaxHighlighting, tags } from "../vendor/editor/codemirror.js";

const box = { color: "var(--text)", background: "var(--paper)", border: "1.5px solid var(--ruling)" };
const selected = { background: "var(--selection)" };

const theme = EditorView.theme({
  "&": { ...box, height: "100%", boxSizing: "border-box" },
  "&.cm-focused": { outline: "none", borderColor: "var(--ink)", boxShadow: "0 0 0 1px var(--ink)" },
  ".cm-scroller": { fontFamily: "ui-monospace, Menlo, Consolas, monospace", lineHeight: "1.5" },
  ".cm-gutters": { color: "var(--pencil)", background: "var(--paper)", borderRight: "1px solid var(--red)" },
  ".cm-activeLineGutter": { color: "var(--text)", background: "var(--squares)" },
  ".cm-cursor": { borderLeft: "2px solid var(--text)" },
  ".cm-selectionBackground": selected,
  "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": selected,
  ".cm-selectionMatch, .cm-searchMatch": { background: "none", outline: "1px solid var(--pencil)" },
  "&.cm-focused .cm-matchingBracket": { background: "none", outline: "1px solid var(--ink)" },
  ".cm-marked": { background: "color-mix(in srgb, var(--red) 12%, transparent)", boxShadow: "inset 3px 0 var(--red)" },
  ".cm-tooltip, .cm-textfield, .cm-button": box,
  ".cm-tooltip-autocomplete > ul > li[aria-selected]": { color: "var(--paper)", background: "var(--ink)" },
  ".cm-completionInfo": { fontFamily: "system-ui, sans-serif" },
  ".cm-panels": { ...box, border: "none", zIndex: 0 },
  ".cm-panels-bottom": { borderTop: box.border },
  ".cm-textfield, .cm-button, .cm-panel.cm-search label": { fontSize: "inherit" },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--pencil)", fontStyle: "italic" },
  { tag: [tags.keyword, tags.processingInstruction, tags.meta], color: "var(--keyword)" },
  { tag: [tags.string, tags.character, tags.regexp], color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: "var(--number)" },
  { tag: [tags.typeName, tags.className, tags.namespace], color: "var(--type)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.macroName], color: "var(--ink)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--ink)", fontWeight: "bold" },
]);

export const look = [theme, syntaxHighlighting(colours)];
