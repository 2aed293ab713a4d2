// The points as the files that Moodle and Canvas import, with whom each file would leave out.

/** @import { View } from "../../kit/preact.js" */
/** @import { SiteImport } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Action, Tools } from "../../kit/forms.js";
import { someOf } from "../../kit/lists.js";
import { htm, useState } from "../../kit/preact.js";
import { save } from "../../saving.js";
import { number, say } from "../../words.js";
import { called } from "../marks.js";
import { gradebook, siteImport } from "../requests.js";
import "./phrases.js";

const SITES = { moodle: "Moodle", canvas: "Canvas" };
/** @type {Record<string, string>} */
const MOODLE_FIELDS = { "Email address": "useremail", Username: "username", "ID number": "useridnumber" };
const NAMED = 30;

/** @type {(summary: SiteImport, site: string) => string[]} */
function warningsOf({ left_out: leftOut, unfinished, too_high: tooHigh }, site) {
  const absent = ["unknown", "shared"].map((why) => {
    const people = leftOut.filter((one) => one.why === why).map(called);
    return people.length > 0 && say(`site.${why}`, site, someOf(people, NAMED));
  });
  return [
    ...absent,
    unfinished > 0 && say("site.unfinished", number(unfinished), site),
    tooHigh.length > 0 && say("site.tooHigh", tooHigh.join(", ")),
  ].filter((line) => line !== false);
}

/**
 * `which` narrows the grades, and `stem` begins each file's name.
 * @type {(props: {which: Record<string, string | null>, stem: string}) => View}
 */
export function SiteFiles({ which, stem }) {
  const [[nextStep, setNextStep], ask] = [useState(""), useAsk()];
  /** @type {(site: string, name: string) => Promise<void>} */
  const download = async (site, name) => {
    const wanted = { ...which, for: site };
    const summary = await siteImport(wanted);
    const [column] = summary.match_by;
    const act = async () => {
      save(await gradebook(wanted), `${stem}-${site}.csv`);
      const ungraded = summary.ungraded.length > 0 ? ` ${say("site.ungraded", summary.ungraded.join(", "), name)}` : "";
      setNextStep(say(`site.${site}`, number(summary.students), column, MOODLE_FIELDS[column]) + ungraded);
    };
    const warnings = warningsOf(summary, name);
    if (warnings.length === 0) return act();
    ask({ title: say("site.incomplete", name), loses: warnings, label: say("site.download"), act });
  };
  return htm`<${Tools}>
      ${Object.entries(SITES).map(
        ([site, name]) => htm`<${Action} label=${say("site.for", name)} act=${() => download(site, name)} />`,
      )}
    <//>
    <p id="next-step" role="status">${nextStep}</p>`;
}
