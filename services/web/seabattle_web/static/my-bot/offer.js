// What this arena can run.

/** @import { View } from "../kit/preact.js" */
/** @import { Offer } from "./types.js" */

import { htm } from "../kit/preact.js";
import { number, say } from "../words.js";
import { rulesetNames } from "./naming.js";
import { MOST_FILES, MOST_MB } from "./parcel.js";

/** @type {(packages: [string, string][]) => View} */
const foldedPackages = (packages) =>
  packages.length > 0 &&
  htm`<details>
    <summary>${say("offer.installed", number(packages.length))}</summary>
    <ul class="note">${packages.map(([name, version]) => htm`<li>${name} ${version}</li>`)}</ul>
  </details>`;

/** @type {(offer: Offer) => View} */
function terms({ toolchains, packages, limits, rules, ladders, may_claim: mayClaim }) {
  const open = Object.entries(ladders).map(([name, played]) => `${name} (${rulesetNames(played)})`);
  const { memory_mb, processes, scratch_mb, build_seconds, built_ins } = limits;
  const required = mayClaim ? say("offer.rulesAre", rulesetNames(rules)) : rulesetNames(rules);
  const facts = {
    toolchains: Object.values(toolchains).flat().join(", "),
    rules: rules.length > 0 ? required : say("offer.anyLadder", open.join("; ")),
    limits: say("offer.limitsAre", ...[memory_mb, processes, scratch_mb, build_seconds].map((most) => number(most))),
    size: say("offer.sizeIs", MOST_MB, number(MOST_FILES)),
    builtIns: say(built_ins ? "offer.builtInsAllowed" : "offer.builtInsForbidden"),
    packages: foldedPackages(Object.entries(packages)),
  };
  return Object.entries(facts).map(([key, fact]) => fact && htm`<dt>${say(`offer.${key}`)}</dt><dd>${fact}</dd>`);
}

/** @type {(props: {offer?: Offer}) => View} */
export const OfferDetails = ({ offer }) =>
  htm`<details id="offer"><summary>${say("offer.title")}</summary><dl>${offer && terms(offer)}</dl></details>`;
