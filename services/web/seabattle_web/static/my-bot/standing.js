// How an account stands in its contest: its team, and any ruling against it.

/** @import { View } from "../kit/preact.js" */
/** @import { Session } from "../kit/session.js" */
/** @import { Coursework, Team } from "./types.js" */

import { houseRulesAddress, useHouseRules } from "../contest/house-rules.js";
import { titleOf } from "../contest/naming.js";
import { Link } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { number, say } from "../words.js";
import "./phrases.js";
import { versionsOf } from "./requests.js";

/**
 * What she handed in before she joined stays hers to download.
 * @type {(props: {person: string}) => View}
 */
function EarlierWork({ person }) {
  const [found] = useLoad((signal) => versionsOf(person, signal), [person]);
  return Boolean(found?.versions.length) && htm`<${Link} to=${["my-bot", person]}>${say("ownTeam.earlier")} →<//>`;
}

/** @type {(props: {team: Team, bot: string, person: string | null}) => View} */
function TeamLine({ team: { name, label, members }, bot, person }) {
  const [isTeams, facts] = [bot === name, say("ownTeam.facts", label || name, name, number(members))];
  const words = person
    ? [say("ownTeam.youAreIn", facts), say(isTeams ? "ownTeam.shared" : "ownTeam.aside")]
    : [isTeams ? say("ownTeam.is", facts) : say("ownTeam.sheIsIn", facts, bot), say("ownTeam.forAll")];
  const onward = isTeams
    ? person && htm`<${EarlierWork} person=${person} />`
    : htm`<${Link} to=${person ? ["my-bot"] : ["my-bot", name]}>${say("ownTeam.open")} →<//>`;
  return htm`<p id="team"><b>${words[0]}</b> ${words[1]} ${onward}</p>`;
}

/** @type {(coursework: Coursework) => View} */
function struckLine({ assignments }) {
  const struck = assignments.filter((one) => one.struck);
  if (struck.length === 0) return null;
  const titles = struck.map(titleOf).join(", ");
  const what = struck.length === assignments.length ? say("own.struckFromAll") : say("own.struckFrom", titles);
  return htm`<p id="disqualified"><span class="ruled-out">${what}</span> ${say("own.askWhy")}</p>`;
}

/** @type {(props: {bot: string, session: Session, coursework: Coursework}) => View} */
export function Standing({ bot, session: { person }, coursework }) {
  const { contest, team } = coursework;
  const houseRules = useHouseRules(contest);
  return htm`<div role="status">
      ${team && htm`<${TeamLine} team=${team} bot=${bot} person=${person} />`}${struckLine(coursework)}
    </div>
    <p class="actions">
      ${houseRules && htm`<a href=${houseRulesAddress(contest)}>${say("houseRules")}</a>`}
      ${person && htm`<a href="#/my-bot?password">${say("own.password")}</a>`}
    </p>`;
}
