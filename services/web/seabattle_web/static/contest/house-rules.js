// A contest's own rules, which are plain text.

/** @import { View } from "../kit/preact.js" */

import { get, path } from "../api.js";
import { Section } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { say } from "../words.js";
import "./phrases.js";

/**
 * The text is empty if there are none, and undefined until it has come.
 * @type {(contest: string) => string | undefined}
 */
export const useHouseRules = (contest) =>
  useLoad(async (signal) => (await get(path("contests", contest, "house-rules"), null, signal)).text, [contest])[0];

/** @type {(contest: string) => string} */
export const houseRulesAddress = (contest) => `#/contests/${contest}?house-rules`;

/**
 * In a box that scrolls, since they may be pages long. Its children follow that.
 * @type {(props: {contest: string, children?: View}) => View}
 */
export function HouseRules({ contest, children }) {
  const [text, title] = [useHouseRules(contest), say("houseRules")];
  if (!text) return null;
  return htm`<${Section} id="house-rules" title=${title}>
    <div class="house-rules" tabindex="0" role="group" aria-label=${title}>${text}</div>
    ${children}
  <//>`;
}
