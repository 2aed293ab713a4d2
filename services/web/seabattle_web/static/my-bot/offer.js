// What this arena can run, or why it can run nothing.

/** @import { Offer } from "./types.js" */

import { html, refill } from "../dom.js";
import { number, say } from "../words.js";
import { rulesetNames } from "./naming.js";
import { MOST_FILES, MOST_MB } from "./parcel.js";
import { currentOffer } from "./requests.js";

/** @type {(packages: [string, string][]) => HTMLElement | null} */
function foldedPackages(packages) {
  if (!packages.length) return null;
  const items = packages.map(([name, version]) => html("li", null, `${name} ${version}`));
  const summary = html("summary", null, say("offer.installed", number(packages.length)));
  return html("details", null, summary, html("ul", { class: "note" }, items));
}

/** @type {(offer: Offer) => HTMLElement[][]} */
function terms({ toolchains, packages, limits, rules, ladders }) {
  const open = Object.entries(ladders).map(([name, played]) => `${name} (${rulesetNames(played)})`);
  const { memory_mb, processes, scratch_mb, build_seconds, built_ins } = limits;
  const facts = {
    toolchains: Object.values(toolchains).flat().join(", "),
    rules: rules.length > 0 ? say("offer.rulesAre", rulesetNames(rules)) : say("offer.anyLadder", open.join("; ")),
    limits: say("offer.limitsAre", ...[memory_mb, processes, scratch_mb, build_seconds].map((most) => number(most))),
    size: say("offer.sizeIs", MOST_MB, number(MOST_FILES)),
    builtIns: say(built_ins ? "offer.builtInsAllowed" : "offer.builtInsForbidden"),
    packages: foldedPackages(Object.entries(packages)),
  };
  return Object.entries(facts)
    .filter(([, fact]) => fact)
    .map(([key, fact]) => [html("dt", null, say(`offer.${key}`)), html("dd", null, fact)]);
}

/** @param {AbortSignal} signal */
export function offerView(signal) {
  const [problem, list] = [html("p", { role: "alert" }), html("dl")];
  let settled = false;
  return {
    /** @type {HTMLElement} */
    problem,
    /** @type {HTMLElement} */
    element: html("details", { id: "offer" }, html("summary", null, say("offer.title")), list),
    // Only a problem is looked at again, since workers that are starting have one.
    async refresh() {
      if (settled) return;
      const offer = await currentOffer(signal);
      settled = !offer.problem;
      refill(problem, offer.problem && say("offer.problem", offer.problem));
      refill(list, terms(offer));
    },
  };
}
