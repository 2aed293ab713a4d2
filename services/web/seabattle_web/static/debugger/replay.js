// One game of an author's, with what her bot printed and showed for each move.

/** @import { View } from "../kit/preact.js" */
/** @import { Moves, Played, Step } from "./types.js" */

import { analysisOffer } from "../analysis/offer.js";
import { controlsView } from "../game/controls.js";
import { heatMap } from "../game/heat.js";
import { tableView } from "../game/table.js";
import { Button } from "../kit/forms.js";
import { Printout } from "../kit/lists.js";
import { htm, useLayoutEffect, useMemo, useRef, useState } from "../kit/preact.js";
import { withQuery } from "../requests.js";
import { say } from "../words.js";
import { useMoves, usePlayback } from "./following.js";
import "./phrases.js";
import { hasOutput, stepsAt, stepsOf, timeOf, titleOf } from "./steps.js";

/** @typedef {(file: string, line: number, column?: number) => any} AtPlace */
/** @typedef {{files?: string[], go?: AtPlace, hrefOf?: AtPlace}} Links */
/**
 * @typedef {object} Props
 * @property {string} bot Her account.
 * @property {string} game
 * @property {string[]} [files] Her paths. Without them, they are those of the version that played.
 * @property {AtPlace} [go] Goes to a place in one of them. Without it, a place is a link to the Write screen.
 * @property {boolean} [isAlone] It has the screen to itself, so its keys act wherever the keyboard is.
 * @property {number} [seq] The event to stand at, where it would else play from the first shot.
 * @property {(playback: Played) => View} [children] More to show beside the moves.
 */

/** @type {(props: {step: Step, title: View, links: Links}) => View} */
const StepView = ({ step, title, links }) => htm`
  <p class="step">${title}${step.ms !== null && htm`<span class="time">${timeOf(step.ms)}</span>`}</p>
  ${step.text && htm`<${Printout} text=${step.text} ...${links} />`}
  ${step.text_is_cut && htm`<p class="note cut">${say("step.textCut")}</p>`}
  ${step.cells_are_cut && htm`<p class="note cut">${say("step.mapCut")}</p>`}`;

/**
 * Why there is nothing to read, if that is so of the whole game.
 * @type {(playback: Played, moves?: Moves) => string | false}
 */
function whyNothing(playback, moves) {
  if (!moves || moves.steps.some((step) => hasOutput(step) || step.cells)) return false;
  if (!moves.version) return say("debug.remote");
  if (!playback.receipt || moves.steps.length === 0) return say("debug.live");
  return say(moves.may_be_dropped ? "debug.dropped" : "debug.silent");
}

/** @type {(props: {steps: Step[], playback: Played, links: Links, startsOpen?: boolean}) => View} */
function AllSteps({ steps, playback, links, startsOpen = false }) {
  const [[isOpen, setOpen], list] = [useState(startsOpen), useRef(/** @type {HTMLElement | null} */ (null))];
  const [now] = stepsAt(steps, playback.seq);
  // A long game's list is made once, and only the mark moves.
  const rows = useMemo(
    () =>
      isOpen &&
      steps.map((step) => {
        const title = htm`<${Button} label=${titleOf(step, playback.events)} onClick=${() => playback.seek(step.seq)} />`;
        return htm`<li><${StepView} step=${step} title=${title} links=${links} /></li>`;
      }),
    [steps, links, isOpen],
  );
  useLayoutEffect(() => {
    const row = /** @type {HTMLElement | undefined} */ (list.current?.children[steps.indexOf(now)]);
    if (!row || !list.current) return;
    const { scrollTop, clientHeight } = list.current;
    const isInView = row.offsetTop >= scrollTop && row.offsetTop + row.offsetHeight <= scrollTop + clientHeight;
    if (!isInView) list.current.scrollTop = row.offsetTop;
    row.setAttribute("aria-current", "step");
    return () => row.removeAttribute("aria-current");
  }, [now, rows]);
  /** @param {{currentTarget: HTMLDetailsElement}} event */
  const toggled = ({ currentTarget }) => setOpen(currentTarget.open);
  return htm`<details open=${isOpen} onToggle=${toggled}>
    <summary>${say("debug.all")}</summary>
    <ol class="steps" ref=${list}>${rows}</ol>
  </details>`;
}

/** @type {(props: Props & {playback: Played, signal: AbortSignal}) => View} */
function Replay({ bot, game, files, go, isAlone, children, playback, signal }) {
  const { events, seq } = playback;
  const moves = useMoves(bot, game, playback);
  const seat = moves?.seat ?? Math.max(0, events[0].players.indexOf(bot));
  const steps = useMemo(() => stepsOf(events, seat, moves), [events.length, seat, moves]);
  const [root, stage] = [useRef(/** @type {HTMLElement | null} */ (null)), useRef(/** @type {Element | null} */ (null))];
  const latest = useRef({ steps, go, heat: /** @type {ReturnType<typeof heatMap> | null} */ (null) }).current;
  Object.assign(latest, { steps, go });
  const [analysis, [showsOdds, onOdds]] = [useRef(/** @type {Element | null} */ (null)), useState(false)];

  useLayoutEffect(() => {
    const shown = new AbortController();
    const until = AbortSignal.any([signal, shown.signal]);
    const table = tableView(playback, until, true, seat);
    latest.heat = heatMap(table.querySelectorAll(".sheet")[1 - seat], events[0].rules);
    table.querySelector(".foot").prepend(latest.heat.legend);
    // The arrows go from one move of hers to the next.
    const back = () => playback.seek(latest.steps.findLast((step) => step.seq < playback.seq)?.seq ?? 1);
    const forward = () => playback.seek(latest.steps.find((step) => step.seq > playback.seq)?.seq ?? Infinity);
    const keysIn = isAlone ? undefined : root.current;
    stage.current?.replaceChildren(table, ...controlsView(playback, until, undefined, { back, forward, keysIn }));
    analysis.current?.replaceChildren(analysisOffer({ game, playback, table, signal: until, onOdds }));
    return () => shown.abort();
  }, [seat]);

  const now = stepsAt(steps, seq);
  const mapped = showsOdds ? undefined : now.findLast((step) => step.cells);
  useLayoutEffect(
    () => latest.heat?.draw(mapped?.cells ?? null, mapped && events[mapped.seq - 1]?.cell),
    [mapped, seat],
  );

  const paths = files ?? moves?.files;
  /** @type {Links} */
  const links = useMemo(() => {
    if (go) return { files: paths, go: (...place) => latest.go?.(...place) };
    const address = `#/write/${bot}`;
    return { files: paths, hrefOf: (file, line) => withQuery(address, { file, line, version: moves?.version }) };
  }, [paths?.join("\n"), Boolean(go), moves?.version]);
  // She need neither sit through a game nor scroll to learn that her bot failed in it.
  const { winner, reason } = events.at(-1);
  const hasFailed = ["crashed", "timeout", "illegal_commands"].includes(reason) && winner !== seat;
  const failure = hasFailed && steps.findLast((step) => step.stage !== "end");
  const failed = (/** @type {Step} */ step) => htm`<p>
      ${say(`debug.${reason}`)}${" "}
      <${Button} label=${say("debug.toFailure")} onClick=${() => playback.seek(step.seq)} />
    </p>
    ${!isAlone && htm`<${Printout} text=${moves?.last_error} ...${links} />`}`;
  const note = whyNothing(playback, moves);
  return htm`<div class=${isAlone ? "debugger alone" : "debugger"} tabindex="-1" ref=${root}>
    <div class="failure" role="status">${failure && failed(failure)}</div>
    <div ref=${stage} />
    <div class="output">
      <div class=${playback.playing ? "now" : "now still"}>
        ${now.map((step) => htm`<${StepView} step=${step} title=${htm`<b>${titleOf(step, events)}</b>`} links=${links} />`)}
        ${note && htm`<p class="note">${note}</p>`}
      </div>
      <div ref=${analysis} />
      <${AllSteps} steps=${steps} playback=${playback} links=${links} startsOpen=${isAlone} />
      ${children?.(playback)}
    </div>
  </div>`;
}

/** @type {(props: Props) => View} */
function Awaited(props) {
  const opened = usePlayback(props.game, props.seq);
  if (!opened) return htm`<p class="note" role="status">${say("debug.waiting")}</p>`;
  return htm`<${Replay} ...${props} ...${opened} />`;
}

/**
 * The game may not have begun yet. Its screen needs the styles `forms` and `debugger`.
 * @type {(props: Props) => View}
 */
export const GameReplay = (props) => htm`<${Awaited} key=${`${props.bot} ${props.game}`} ...${props} />`;
