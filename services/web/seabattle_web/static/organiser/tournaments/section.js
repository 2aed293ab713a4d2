// The tournaments that are under way, with what can be done to each, beside the form for a new one.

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
import { say } from "../../words.js";
import { steer, tournaments } from "../requests.js";
import "./phrases.js";
import { Plan } from "./plan.js";

const UNDER_WAY = ["running", "paused"];
const [RECENT, MOST_UNDER_WAY] = [8, 100];

/** @type {(props: {listed: Cup}) => View} */
function TournamentRow({ listed }) {
  // The answer to an act is shown at once, since the list may lag behind it.
  const [[cup, setCup], ask] = [useState(listed), useAsk()];
  useLayoutEffect(() => setCup(listed), [listed]);
  const [{ id, format }, name, isPaused] = [listed, listed.title || listed.id, cup.status === "paused"];
  /** @type {(action: string, body?: object) => Promise<void>} */
  const act = (action, body) => steer(id, action, body).then(setCup);
  const withdraw = async () => {
    /** @type {Report} */
    const { standings } = await json("GET", path("tournaments", id));
    const playing = standings.filter((row) => !row.withdrawn).map(({ bot }) => [bot, bot]);
    ask({
      title: say("cup.withdrawFrom", name),
      fields: htm`<div class="fields"><${Select} label=${say("bot")} name="bot" options=${playing.sort()} /></div>`,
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
  // From here the final can be opened without passing a screen that shows its result.
  const facts = htm`<b><${Link} to=${["tournaments", id]}>${name}<//></b>
    <${Drawn} content=${progress(cup)} />
    ${format === "knockout" && htm`<a href=${`#/projector/${id}?final`}>${say("final.show")}</a>`}`;
  const tools = htm`
    <${Action} label=${say(isPaused ? "cup.resume" : "pause")} act=${() => act(isPaused ? "resume" : "pause")} />
    <${Action} label=${say("cup.withdraw")} act=${withdraw} />
    <${Button} label=${say("cup.cancel")} onClick=${cancel} />`;
  return htm`<${Row} of=${name} facts=${facts}>${UNDER_WAY.includes(cup.status) && tools}<//>`;
}

/** @type {(signal: AbortSignal) => Promise<Cup[]>} */
async function recent(signal) {
  const filters = [{ limit: RECENT }, ...UNDER_WAY.map((status) => ({ status, limit: MOST_UNDER_WAY }))];
  const found = (await Promise.all(filters.map((filter) => tournaments(filter, signal)))).flat();
  return [...new Map(found.map((cup) => [cup.id, cup])).values()].sort(
    (one, other) => other.started_at - one.started_at,
  );
}

export default function Tournaments() {
  const [cups, reload] = usePoll(recent);
  return htm`<div class="columns">
    <${Section} id="cups" title=${say("recentTournaments")}>
      <${Rows}>${cups?.map((cup) => htm`<${TournamentRow} key=${cup.id} listed=${cup} />`)}<//>
    <//>
    <${Plan} changed=${reload} />
  </div>`;
}
