// The doctor's checkup, and its findings in the reader's language.

/** @import { View } from "../../kit/preact.js" */

import { htm } from "../../kit/preact.js";
import { preferences } from "../../preferences.js";
import { json, path } from "../../requests.js";
import { number } from "../../words.js";
import { REASONS } from "./reasons.js";
import { RUSSIAN } from "./russian.js";

/**
 * @typedef {"ok" | "note" | "warning" | "failure"} Level
 * @typedef {{level: Level, code: string, text: string, cure: string, values: Record<string, string | number>}} Finding
 * @typedef {{name: string, host: string, findings: Finding[], tried_at: number | null}} WorkerCheckup
 * @typedef {{works: boolean, is_trying: boolean, findings: Finding[], workers: WorkerCheckup[]}} Checkup
 */

/** @type {Level[]} */
const WORST_FIRST = ["failure", "warning", "note", "ok"];

/** @type {(signal: AbortSignal) => Promise<Checkup>} */
export const checkup = (signal) => json("GET", path("doctor"), { signal });

/** @type {() => Promise<void>} */
export const askForCheckup = () => json("POST", path("doctor"));

/** @type {(findings: Finding[]) => Finding[]} */
export const worstFirst = (findings) => WORST_FIRST.flatMap((level) => findings.filter((one) => one.level === level));

/**
 * All its failures and warnings.
 * @type {(found: Checkup) => Finding[]}
 */
export const troublesIn = ({ findings, workers }) =>
  worstFirst([...findings, ...workers.flatMap((worker) => worker.findings)]).filter(({ level }) =>
    ["failure", "warning"].includes(level),
  );

/** @type {(text: string) => View[]} */
const withCommands = (text) => text.split(/`([^`\n]*)`/).map((part, at) => (at % 2 ? htm`<code>${part}</code>` : part));

/**
 * What was found, and its cure. The English is the arena's own, as the command prints it.
 * @type {(finding: Finding) => View[][]}
 */
export function wordsOf({ code, text, cure, values }) {
  if (preferences.language !== "ru" || !Object.hasOwn(RUSSIAN, code)) return [text, cure].map(withCommands);
  /** @type {(whole: string, name: string) => string} */
  const value = (_, name) => (typeof values[name] === "number" ? number(values[name]) : values[name]);
  const [found, usualCure] = RUSSIAN[code];
  const phrases = [found, REASONS[values.reason]?.join(" ") ?? usualCure];
  return phrases.map((phrase) => withCommands(phrase.replace(/\{(\w+)\}/g, value)));
}
