// The line above every section that tells the organiser of a trouble which she has not looked for.

/** @import { View } from "../../kit/preact.js" */

import { useLoad } from "../../kit/loading.js";
import { htm } from "../../kit/preact.js";
import { Refusal, orRefusal } from "../../requests.js";
import { say } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { checkup, troublesIn, wordsOf } from "./checkup.js";

const REST_MS = 30_000;

/** @type {() => View} */
export function Troubles() {
  // A refusal here must not take the section's place.
  const [found] = useLoad((signal) => checkup(signal).catch(orRefusal), [], () => REST_MS);
  const [worst] = !found || found instanceof Refusal ? [] : troublesIn(found);
  if (!worst) return null;
  return htm`<p id="troubles" class=${worst.level}>
    <b>${say(`troubles.${worst.level}`)}</b> ${wordsOf(worst)[0]} <a href=${sectionAddress("doctor")}>${say("troubles.cure")}</a>
  </p>`;
}
