// The tournaments that are under way, with what can be done to each, beside the form for a new one.

/** @import { Row } from "../my-bot/rows.js" */
/** @import { Report } from "../my-bot/types.js" */
/** @import { Cup, Part } from "./types.js" */

import { get, path, poll } from "../api.js";
import { html, link, refill, section } from "../dom.js";
import { field, fields, menu, note } from "../my-bot/forms.js";
import { rowsView } from "../my-bot/rows.js";
import { askingButton, button } from "../play/buttons.js";
import { progress } from "../standings.js";
import { say } from "../words.js";
import { ask } from "./dialogue.js";
import { planView } from "./plan.js";
import { steer, tournaments } from "./requests.js";

const UNDER_WAY = ["running", "paused"];
const [RECENT, MOST_UNDER_WAY] = [8, 100];

/** @type {(first: Cup, signal: AbortSignal) => Row<Cup>} */
function tournamentRow({ id, title, format }, signal) {
  const [name, state, alert] = [title || id, html("div"), html("p", { role: "alert" })];
  let isPaused = false;
  /** @param {Cup} cup */
  const show = (cup) => {
    isPaused = cup.status === "paused";
    refill(state, progress(cup));
    refill(toggle, say(isPaused ? "cup.resume" : "pause"));
    tools.hidden = !UNDER_WAY.includes(cup.status);
  };
  /** @type {(action: string, body?: object) => Promise<void>} */
  const act = async (action, body) => {
    refill(alert);
    show(await steer(id, action, signal, body));
  };
  const askWhom = async () => {
    /** @type {Report} */
    const { standings } = await get(path("tournaments", id), null, signal);
    const playing = standings.filter((row) => !row.withdrawn).map((row) => row.bot);
    const bot = menu(playing.sort().map((one) => [one, one]));
    ask(say("cup.withdrawFrom", name), [fields(field("bot", bot)), note("cup.withdrawing")], "cup.withdraw", () =>
      act("withdraw", { bot: bot.value }),
    );
  };
  const refused = (/** @type {string} */ why) => refill(alert, why);
  // One button for both, so that it keeps the keyboard.
  const toggle = askingButton("pause", () => act(isPaused ? "resume" : "pause"), refused);
  const cancel = button("cup.cancel", () =>
    ask(say("cup.cancelIt", name), [note("cup.cancelling")], "cup.cancel", () => act("cancel")),
  );
  /** @type {HTMLElement} */
  const tools = html(
    "div",
    { class: "tools", role: "group", "aria-label": name },
    toggle,
    askingButton("cup.withdraw", askWhom, refused),
    cancel,
  );
  // From here the final can be opened without passing a screen that shows its result.
  const final = format === "knockout" && html("a", { href: `#/projector/${id}?final` }, say("final.show"));
  const facts = html("div", { class: "facts" }, html("b", null, link(["tournaments", id], name)), state, final);
  return { element: html("li", null, facts, tools, alert), show };
}

/** @type {Part} */
export async function tournamentsPart(node, signal) {
  const rows = rowsView(
    (/** @type {Cup} */ cup) => cup.id,
    (cup) => tournamentRow(cup, signal),
  );
  const refresh = async () => {
    const filters = [{ limit: RECENT }, ...UNDER_WAY.map((status) => ({ status, limit: MOST_UNDER_WAY }))];
    const found = (await Promise.all(filters.map((filter) => tournaments(filter, signal)))).flat();
    const cups = [...new Map(found.map((cup) => [cup.id, cup])).values()];
    rows.show(cups.sort((one, other) => other.started_at - one.started_at));
  };
  const [plan] = await Promise.all([planView(refresh, signal), refresh()]);
  const listing = Object.assign(section(say("recentTournaments"), rows.element), { id: "cups" });
  node.replaceChildren(html("div", { class: "columns" }, listing, plan));
  await poll(signal, refresh);
}
