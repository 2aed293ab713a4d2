// One game from the player's seat: placing, the battle, and the end.

/** @import { Challenge, Rules, State } from "./types.js" */

import { pause } from "../api.js";
import { html, refill } from "../dom.js";
import { awaited, clocksOf } from "../game/state.js";
import { say } from "../words.js";
import { battleScreen } from "./battle.js";
import { askingButton, button, goToPlay } from "./buttons.js";
import { endingView } from "./ending.js";
import { isBroad } from "./grid.js";
import { canSay, rulesInBrief } from "./naming.js";
import { tearOut } from "./notebook.js";
import { placingScreen } from "./placing.js";
import { resultOf } from "./report.js";
import { lookUp, withdraw } from "./requests.js";
import { Seat } from "./seat.js";
import { minutes, statusView } from "./status.js";

/** @typedef {{challenge: Challenge, seat: Seat, status: ReturnType<typeof statusView>, signal: AbortSignal}} Match */
/** @typedef {{element: HTMLElement, draw: (state: State) => void, focus: () => void}} Screen */

const START_POLL_MS = 1000;

/** @type {(seat: Seat) => string} */
function headline({ state, socket, number, want, answer }) {
  if (state?.outcome) return say(`end.${resultOf(state.outcome, number)}`);
  if (socket.stopped || socket.status === "lost") return say(`turn.${socket.status}`);
  if (!state) return say("turn.starting");
  if (want ?? answer) return say(`turn.${want ?? answer?.type}`);
  const rivals = awaited(state, 1 - number);
  return say(rivals ? `turn.rival.${rivals}` : "turn.moment");
}

/**
 * @param {HTMLElement} node
 * @param {Challenge} challenge
 * @param {string} game
 * @param {Rules | undefined} rules
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} False if the game was called off before it started.
 */
export async function playMatch(node, challenge, game, rules, signal) {
  const status = statusView();
  const seat = new Seat(challenge.id, game, signal, () => draw());
  const match = { challenge, seat, status, signal };
  const ending = endingView(match);
  const [stage, pace] = [html("div", { class: "stage" }), html("p", { class: "note" })];
  const here = button("play.here", () => seat.socket.connect(), "main");
  const resign = button("play.resign", () => confirm(say("play.resignSure")) && seat.resign());
  const leave = askingButton(
    "invite.withdraw",
    () => withdraw(challenge.id, signal).then(() => goToPlay()),
    status.warn,
  );
  const summary = html("details", null, html("summary", null, say("rules")), rules && rulesInBrief(rules), pace);
  const foot = html("div", { class: "afterword" }, summary, resign, leave);
  const table = html("div", { class: "match" }, status.element, here, ending.element, stage, foot);
  node.replaceChildren(table);

  /** @type {Screen | null} */
  let screen = null;
  /** @type {typeof placingScreen | null} */
  let shown = null;
  /** @type {(value: void) => void} */
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));

  /** @param {State} state */
  const drawGame = (state) => {
    const due = state.outcome || state.boards[seat.number].placed ? battleScreen : placingScreen;
    const before = shown;
    if (due !== before) {
      [shown, screen] = [due, due(match, state)];
      stage.replaceChildren(screen.element);
      table.classList.toggle("broad", isBroad(state.setup.rules));
      const { move_ms: move, game_ms: inAll } = clocksOf(state.setup, seat.number);
      refill(pace, say("play.pace", minutes(move)), inAll && ` ${say("play.paceInAll", minutes(inAll))}`);
    }
    screen?.draw(state);
    // On a phone the page's header would push the board out of sight.
    if (due !== before && matchMedia("(max-width: 700px)").matches) table.scrollIntoView();
    if (due !== before && before) screen?.focus();
  };
  const showTime = () => status.time(seat.msLeft, challenge.rival === null ? seat.rivalsMsLeft : null);
  const draw = () => {
    const { state, refusal, socket } = seat;
    const justEnded = state?.outcome && ending.element.hidden && screen;
    const tookBack = document.activeElement === here && !socket.stopped;
    table.dataset.want = seat.want ?? "";
    status.head(headline(seat));
    document.title = `${headline(seat)} · ${say("name")}`;
    showTime();
    here.hidden = !socket.stopped;
    leave.hidden = Boolean(state) || challenge.status !== "starting";
    resign.hidden = !state || Boolean(state.outcome) || !here.hidden;
    ending.element.hidden = !state?.outcome;
    stage.inert = !here.hidden;
    if (state) drawGame(state);
    if (refusal)
      status.warn(canSay(`error.${refusal.code}`) ? say(`error.${refusal.code}`) : say("error.other", refusal.message));
    if (tookBack) screen?.focus();
    if (justEnded) {
      ending.element.focus({ preventScroll: true });
      if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
    }
    if (state?.outcome) {
      tearOut(challenge.id);
      finish();
    }
  };
  const timer = setInterval(showTime, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  draw();

  for (await pause(START_POLL_MS, signal); !seat.state; await pause(START_POLL_MS, signal)) {
    if (!(await lookUp(challenge.id, signal)).game) return false;
  }
  await finished;
  await ending.watch();
  return true;
}
