// An account's versions: each one's log and files, and the way back to an earlier one.

/** @import { View } from "../kit/preact.js" */
/** @import { HandingIn, Version } from "./types.js" */

import { hashMark } from "../hashes.js";
import { Action } from "../kit/forms.js";
import { Drawn, Row, Rows, Section, dotted } from "../kit/lists.js";
import { htm } from "../kit/preact.js";
import { save } from "../saving.js";
import { moment, number, say } from "../words.js";
import { languageName, rulesetNames } from "./naming.js";
import { choose, zipOf } from "./requests.js";
import { VersionLog } from "./version-log.js";

/** @type {(props: {bot: string, version: Version, handingIn: HandingIn, changed: () => Promise<void>}) => View} */
function VersionRow({ bot, version, handingIn, changed }) {
  const { version: hash, status, chosen, language, rules } = version;
  const off = version.stays_off.flatMap(({ ladder, check }) => (check ? [ladder] : [])).join(", ");
  const state = [say(`version.${status}`), chosen && say("version.plays"), off && say("version.off", off)];
  const passed = rules.length > 0 && ` ${say("version.passed", rulesetNames(rules))}`;
  const download = async () => save(await zipOf(bot, hash), `${bot}-${version.number}.zip`);
  const goBack = (/** @type {HTMLElement} */ button) =>
    handingIn(async (purpose) => {
      await choose(bot, hash, purpose);
      /** @type {HTMLElement} */ (button.parentElement?.lastChild)?.focus(); // This button is about to go.
      await changed();
    });
  return htm`<${Row}
    facts=${htm`<b>${say("version.number", version.number)}</b>${" "}
      <span class=${chosen ? "plays" : status}>${state.filter(Boolean).join(", ")}</span>`}
    note=${htm`<${Drawn} tag="span" content=${hashMark(hash)} />
      ${` · ${dotted(moment(version.at), language && languageName(language))}`}`}
    log=${htm`<p class="note">${say("version.from", version.filename, number(version.files))}${passed}</p>
      <${VersionLog} bot=${bot} version=${version} />`}
  >
    <a href=${`#/write/${bot}?version=${version.number}`}>${say("version.edit")}</a>
    ${
      !chosen &&
      status === "accepted" &&
      htm`<${Action} class="go-back"
      label=${say("version.choose")} act=${goBack} />`
    }
    <${Action} key="download" label=${say("version.download")} act=${download} />
  <//>`;
}

/** @type {(props: {bot: string, versions: Version[], handingIn: HandingIn, changed: () => Promise<void>}) => View} */
export const Versions = ({ versions, ...rest }) => htm`<${Section} id="versions" title=${say("version.all")}>
  <${Rows}>
    ${versions.map((one) => htm`<${VersionRow} key=${`${one.number} ${one.version}`} version=${one} ...${rest} />`)}
  <//>
<//>`;
