// Each language's grammar, which is fetched when a file first needs it.

/** @import { Extension } from "@codemirror/state" */

import { load } from "../loading.js";

/** @type {Record<string, string[]>} */
const ENDINGS = {
  python: ["py"],
  javascript: ["js", "mjs", "cjs"],
  c: ["c", "h"],
  cpp: ["cpp", "cc", "cxx", "hpp", "hh"],
  java: ["java"],
  rust: ["rs"],
};

export const LANGUAGES = Object.keys(ENDINGS);

/** @type {(path: string) => string | undefined} */
export const languageOf = (path) => LANGUAGES.find((one) => ENDINGS[one].some((end) => path.endsWith(`.${end}`)));

/** @type {(path: string) => Promise<Extension>} */
export async function grammarOf(path) {
  const language = languageOf(path);
  if (!language) return [];
  if (language === "python") return (await load("write/completion.js")).pythonWithSdk();
  const name = language === "c" ? "cpp" : language;
  return (await load(`vendor/editor/${name}.js`))[name]();
}
