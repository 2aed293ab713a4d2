// The line above every section that tells the organiser of a trouble which she has not looked for.

/** @import { View } from "../../kit/preact.js" */
/** @import { Finding } from "./checkup.js" */

import { useLoad } from "../../kit/loading.js";
import { htm } from "../../kit/preact.js";
import { Refusal, orRefusal } from "../../requests.js";
import { say } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { checkup, troublesIn, wordsOf } from "./checkup.js";

const REST_MS = 30_000;

/** @type {(finding: Finding) => Finding} */
function withoutPrintout(finding) {
  if (finding.code !== "starter_fails") return finding;
  const { text, values } = finding;
  return { ...finding, text: text.replace(String(values.cause), "…"), values: { ...values, cause: "…" } };
}

/** @type {() => View} */
export function Troubles() {
  // A refusal here must not take the section's place.
  const [found] = useLoad((signal) => checkup(signal).catch(orRefusal), [], () => REST_MS);
  const troubles = !found || found instanceof Refusal ? [] : troublesIn(found);
  if (troubles.length === 0) return null;
  const [{ level }] = troubles;
  // Several, or a warning that she has learnt to live with would hide a new one.
  const worst = new Map(troubles.filter((one) => one.level === level).map((one) => [one.code, one]));
  const briefly = [...worst.values()].map((one) => htm`${wordsOf(withoutPrintout(one))[0]}${" "}`);
  return htm`<p id="troubles" class=${level}>
    <b>${say(`troubles.${level}`)}</b> ${briefly}<a href=${sectionAddress("doctor")}>${say("troubles.cure")}</a>
  </p>`;
}
