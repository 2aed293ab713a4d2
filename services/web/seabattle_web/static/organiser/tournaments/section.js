// The tournaments that are under way, with what can be done to each, beside the form for a new one.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Report } from "../../my-bot/types.js" */
/** @import { Cup } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { Select } from "../../kit/fields.js";
import { Action, Button } from "../../kit/forms.js";
import { Drawn, Link, Row, Rows, Section } from "../../kit/lists.js";
import { usePoll } from "../../kit/loading.js";
import { htm, useLayoutEffect, useState } from "../../kit/preact.js";
import { json, path } from "../../requests.js";
import { progress } from "../../standings.js";
import { moment, say } from "../../words.js";
import { annulling } from "../jury/acts.js";
import { namerOf } from "../marks.js";
import { classList, steer, tournaments } from "../requests.js";
import "./phrases.js";
import { Plan } from "./plan.js";

const UNDER_WAY = ["running", "paused"];
const RECENT = 8;

/** @type {(props: {listed: Cup, contest: Contest, changed: () => Promise<unknown>}) => View} */
function TournamentRow({ listed, contest, changed }) {
  // The answer to an act is shown at once, since the list may lag behind it.
  const [[cup, setCup], ask] = [useState(listed), useAsk()];
  useLayoutEffect(() => setCup(listed), [listed]);
  const [{ id, format, annulled }, name, isPaused] = [listed, listed.title || listed.id, cup.status === "paused"];
  /** @type {(action: string, body?: object) => Promise<void>} */
  const act = (action, body) => steer(id, action, body).then(setCup);
  const withdraw = async () => {
    /** @type {Report & {struck: string[]}} */
    const { standings, struck } = await json("GET", path("tournaments", id));
    const who = namerOf(await classList());
    // One that is struck has no row, and plays on.
    const playing = [...standings.flatMap((row) => (row.withdrawn ? [] : row.bot)), ...struck];
    const options = playing.map((bot) => [bot, who(bot)]).sort(([, one], [, other]) => one.localeCompare(other));
    ask({
      title: say("cup.withdrawFrom", name),
      fields: htm`<div class="fields"><${Select} label=${say("bot")} name="bot" options=${options} /></div>`,
      loses: say("cup.withdrawing"),
      label: say("cup.withdraw"),
      act: (whom) => act("withdraw", whom),
    });
  };
  const cancel = () =>
    ask({
      title: say("cup.cancelIt", name),
      loses: say("cup.cancelling"),
      label: say("cup.cancel"),
      act: () => act("cancel"),
    });
  const annul = () => ask(annulling({ contest, id, title: name, undo: annulled, changed }));
  const again = () =>
    ask({
      title: say("cup.againIt", name),
      loses: annulled ? say("cup.playingAgain") : [say("cup.playingAgain"), say("cup.stillStands")],
      label: say("cup.again"),
      act: () => steer(id, "again").then(changed),
    });
  // From here the final can be opened without passing a screen that shows its result.
  const facts = htm`<b><${Link} to=${["tournaments", id]}>${name}<//></b>
    <span class="note"> ${moment(listed.started_at)}</span>
    <${Drawn} content=${progress({ ...cup, annulled })} />
    ${format === "knockout" && htm`<a href=${`#/projector/${id}?final`}>${say("final.show")}</a>`}`;
  const tools = htm`
    <${Action} label=${say(isPaused ? "cup.resume" : "pause")} act=${() => act(isPaused ? "resume" : "pause")} />
    <${Action} label=${say("cup.withdraw")} act=${withdraw} />
    <${Button} label=${say("cup.cancel")} onClick=${cancel} />`;
  return htm`<${Row} of=${name} facts=${facts}>
    ${UNDER_WAY.includes(cup.status) ? tools : htm`<${Button} label=${say("cup.again")} onClick=${again} />`}
    <${Button} key="annul" label=${say(annulled ? "jury.uphold" : "jury.annul")} onClick=${annul} />
  <//>`;
}

/** @type {(props: {contest: Contest}) => View} */
export default function Tournaments({ contest }) {
  const [[cups, reload], [most, setMost]] = [usePoll(tournaments), useState(RECENT)];
  const shown = cups?.filter(({ status }, place) => place < most || UNDER_WAY.includes(status));
  const rows = shown?.map(
    (cup) => htm`<${TournamentRow} key=${cup.id} listed=${cup} contest=${contest} changed=${reload} />`,
  );
  const earlier = htm`<p><${Button} label=${say("cup.earlier")} onClick=${() => setMost(2 * most)} /></p>`;
  return htm`<div class="columns">
    <${Section} id="cups" title=${say("recentTournaments")}>
      <${Rows}>${rows}<//>
      ${shown?.length !== cups?.length && earlier}
    <//>
    <${Plan} changed=${reload} />
  </div>`;
}
