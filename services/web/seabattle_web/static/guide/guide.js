// The guide: the rules, the view, and three steps from the starter to a bot that is level with `hunter`.
// The steps' code and figures are the files beside this one, which tests/docs/test_guide.py runs and measures.

/** @import { View } from "../kit/preact.js" */

import { Action, Tools } from "../kit/forms.js";
import { Section, Table } from "../kit/lists.js";
import { useLoad } from "../kit/loading.js";
import { htm } from "../kit/preact.js";
import { load } from "../loading.js";
import { json, orNull, path, request } from "../requests.js";
import { number, say, term } from "../words.js";
import "./phrases.js";

/**
 * By variant. `shots` are the starter's, each step's and hunter's, and `luck` is the 95% margin of a difference.
 * @typedef {Record<string, {boards: number, shots: number[], luck: number}>} Figures
 */
/** @typedef {(code: string) => unknown} Use */

const STEPS = [1, 2, 3];
const VIEW = {
  enemy: "view.enemy[y][x]",
  unfired: "view.unfired",
  hits: "view.hits",
  neighbours: "view.neighbours(cell)",
  can_fire: "view.can_fire(cell)",
  afloat: "view.afloat",
  ruleset: "view.rules",
};
const PROMPT = `{"type": "prompt", "game": "g-1", "want": "fire",
 "rules": {"width": 10, "height": 10, "fleet": […]},
 "view": {"enemy": ["..o.......", ".xx....#..", …],
          "sunk": [1]}}`;
const ANSWER = `{"type":"show","game":"g-1","cells":[[2,3,0,…],…]}
{"type":"fire","game":"g-1","cell":[3,1]}`;

/** @type {(shots: number) => string} */
const tenths = (shots) => number(shots, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** @type {(text: string) => View} */
const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? htm`<code>${part}</code>` : part));

/** @type {(text: string) => View} */
const paragraphs = (text) => text.split("\n").map((line) => htm`<p>${withCode(line)}</p>`);

/** @type {(variant: string) => string} */
const briefOf = (variant) => say(`brief.${variant}`).replaceAll("\n", " ");

/**
 * Code, in which the lines that are not in `before` are marked. A long line wraps under its own indentation.
 * @type {(props: {code: string, before?: string}) => View}
 */
function Listing({ code, before = code }) {
  const old = new Set(before.split("\n"));
  const lines = code
    .trimEnd()
    .split("\n")
    .map((line) => {
      const style = { "--indent": `${line.length - line.trimStart().length}ch` };
      return htm`<${old.has(line) ? "span" : "ins"} style=${style}>${`${line}\n`}<//>`;
    });
  return htm`<pre class="listing-of-code"><code>${lines}</code></pre>`;
}

/** @type {(props: {step: number, codes: string[], shots: number[], use?: Use}) => View} */
function Step({ step, codes, shots, use }) {
  return htm`<${Section} title=${say(`guide.step${step}`)} class="step">
    ${paragraphs(say(`guide.why${step}`))}
    <p class="gain">${say("guide.gain", tenths(shots[step - 1]), tenths(shots[step]))}</p>
    <p class="note">${say("guide.marked")}</p>
    <${Listing} code=${codes[step]} before=${codes[step - 1]} />
    ${use && htm`<${Tools}><${Action} label=${say("guide.use", step)} act=${() => use(codes[step])} /><//>`}
  <//>`;
}

/** @type {(props: {figures: Figures}) => View} */
function Results({ figures }) {
  const bots = [say("guide.starter"), ...STEPS.map((step) => say("guide.step", step)), "hunter", say("guide.luck")];
  const rows = Object.entries(figures).map(([variant, { shots, luck }]) => [
    term("rules", variant),
    ...shots.map(tenths),
    `±${tenths(luck)}`,
  ]);
  return htm`<${Section} title=${say("guide.results")}>
    <p>${say("guide.resultsAre")}</p>
    <${Table} headings=${[say("guide.variant"), ...bots.map((bot) => `>${bot}`)]} rows=${rows} />
    ${paragraphs(say("guide.next"))}
  <//>`;
}

/** @type {(signal: AbortSignal) => Promise<{figures: Figures, codes: string[]}>} */
async function loadGuide(signal) {
  const text = async (/** @type {string} */ url) => (await request("GET", url, { signal }).catch(orNull))?.text ?? "";
  const files = [path("starters", "python"), ...STEPS.map((step) => `static/guide/step${step}.py`)];
  const [figures, codes] = await Promise.all([
    json("GET", "static/guide/figures.json", { signal }),
    Promise.all(files.map(text)),
    load("guide/phrases.js", ["guide"]),
  ]);
  return { figures, codes };
}

/**
 * With `use`, each step has a button that puts its code in her editor.
 * @type {(props: {use?: Use}) => View}
 */
export function Guide({ use }) {
  const [guide] = useLoad(loadGuide);
  if (!guide) return null;
  const { figures, codes } = guide;
  const [usual, ...others] = Object.keys(figures);
  return htm`<article class="guide-text">
    ${paragraphs(say("guide.intro"))}
    <${Section} title=${say("guide.rules")}>
      <p>${say("guide.rulesAre")}</p>
      <p>${briefOf(usual)}</p>
      <p>${say("guide.losing")}</p>
      <details>
        <summary>${say("guide.variants")}</summary>
        <dl>${others.map((variant) => htm`<dt>${term("rules", variant)}</dt><dd>${briefOf(variant)}</dd>`)}</dl>
      </details>
    <//>
    <${Section} title=${say("guide.view")}>
      ${paragraphs(say("guide.viewIs"))}
      <dl>
        ${Object.entries(VIEW).map(
          ([phrase, code]) => htm`<dt><code>${code}</code></dt><dd>${withCode(say(`guide.${phrase}`))}</dd>`,
        )}
      </dl>
      ${paragraphs(say("guide.print"))}
    <//>
    ${STEPS.map((step) => htm`<${Step} step=${step} codes=${codes} shots=${figures[usual].shots} use=${use} />`)}
    <${Results} figures=${figures} />
    <${Section} title=${say("guide.languages")}>
      <p>${say("guide.prompt")}</p>
      <${Listing} code=${PROMPT} />
      ${paragraphs(say("guide.answer"))}
      <${Listing} code=${ANSWER} />
    <//>
  </article>`;
}
