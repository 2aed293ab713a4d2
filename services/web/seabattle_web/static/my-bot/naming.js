// Languages and rulesets in the viewer's words.

import { say, term } from "../words.js";
import "./phrases.js";

export const BUILT_INS = ["hunter", "admiral", "random"];

/** @type {Record<string, string | undefined>} */
const LANGUAGES = { python: "Python", javascript: "JavaScript", c: "C", cpp: "C++", java: "Java", rust: "Rust" };

/** @type {(language: string) => string} */
export const languageName = (language) => LANGUAGES[language] ?? say("version.otherLanguage");

/** @type {(names: string[]) => string} */
export const rulesetNames = (names) => names.map((name) => term("rules", name)).join(", ");

/** @type {(check: {rules: string, outcome: string}) => string} */
export const failureInWords = ({ rules, outcome }) => say(`off.${outcome}`, term("rules", rules));
