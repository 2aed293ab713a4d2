// Python, with completion of the SDK's names.

/** @import { Completion, CompletionSource } from "@codemirror/autocomplete" */

import { preferences } from "../preferences.js";
import { autocompletion, syntaxTree } from "../vendor/editor/codemirror.js";
import { globalCompletion, localCompletionSource, python } from "../vendor/editor/python.js";
import { SDK } from "./sdk.js";

const PROSE = ["Comment", "String"];
const DEFINED = /\bself\.(\w+)\s*[:=]|\bdef (?!__)(\w+)\(\s*self\b/g;
const MODULES = ["seabattle_sdk", "collections", "functools", "itertools", "math", "random"];

/**
 * They are offered in the table's order, which has the most used first.
 * @type {(owner: string) => (Completion & {detail: string})[]}
 */
const namesOf = (owner) =>
  Object.entries(SDK[owner]).map(([label, [detail, english, russian]], place) => ({
    label,
    detail,
    info: preferences.language === "ru" ? russian : english,
    boost: -place,
  }));

/**
 * The attributes and methods that she has added herself.
 * @type {(code: string) => Completion[]}
 */
function ownNames(code) {
  const found = [...code.matchAll(DEFINED)].map(([, attribute, method]) => attribute ?? method);
  return [...new Set(found)].filter((label) => !Object.hasOwn(SDK.Bot, label)).map((label) => ({ label }));
}

/** The methods that a bot writes, each with its whole first line. `View` and `Cell` may not be imported, so no types. */
const methods = () =>
  namesOf("Bot")
    .filter(({ detail }) => detail.startsWith("(view"))
    .map((one) => ({ ...one, apply: `${one.label}(self, view):` }));

/**
 * What is offered, by the line as far as the word that she is typing.
 * @type {[RegExp, (code: string) => Completion[]][]}
 */
const OFFERS = [
  [/\bview\.$/, () => namesOf("View")],
  [/\brules\.$/, () => namesOf("Ruleset")],
  [/\bself\.$/, (code) => [...namesOf("Bot"), ...ownNames(code)]],
  [/^\s+def $/, methods],
  [/\bseabattle_sdk(\.| import [(\w, ]*)$/, () => namesOf("seabattle_sdk")],
  [/^\s*(from|import) $/, () => MODULES.map((label) => ({ label }))],
];

/** @type {CompletionSource} */
function fromSdk({ state, pos, explicit }) {
  if (PROSE.includes(syntaxTree(state).resolveInner(pos, -1).name)) return null;
  const typed = state.sliceDoc(state.doc.lineAt(pos).from, pos);
  const before = typed.replace(/\w+$/, "");
  const offer = OFFERS.find(([pattern]) => pattern.test(before))?.[1];
  if (!offer || !(explicit || before !== typed || before.endsWith("."))) return null;
  return { from: pos - typed.length + before.length, options: offer(state.doc.toString()), validFor: /^\w*$/ };
}

/**
 * Python's own words and her variables, except where the SDK's names are wanted.
 * @type {(source: CompletionSource) => CompletionSource}
 */
const elsewhere = (source) => (context) => (fromSdk(context) ? null : source(context));

export const pythonWithSdk = () => [
  python(),
  autocompletion({ override: [fromSdk, elsewhere(localCompletionSource), elsewhere(globalCompletion)] }),
];
