// The form for a new tournament. It starts only what has just been checked.

/** @import { Values } from "../../kit/forms.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Cup, Forecast } from "../types.js" */
/** @import { Entry } from "./entrants.js" */

import { presets } from "../../choices.js";
import { Field, NameField, NumberField, RulesField, Select, Tick, rulesIn } from "../../kit/fields.js";
import { Form } from "../../kit/forms.js";
import { Section } from "../../kit/lists.js";
import { useLoad } from "../../kit/loading.js";
import { htm, takeFocus, useRef, useState } from "../../kit/preact.js";
import { Refusal } from "../../requests.js";
import { say, term } from "../../words.js";
import { accountList, forecastOf, ladderOptions, startTournament } from "../requests.js";
import { Entrants, acceptedAmong } from "./entrants.js";
import { ForecastInWords } from "./forecast.js";

const FORMATS = ["round-robin", "swiss", "knockout", "gauntlet"];
const [DAY_MS, MOST_GAMES, MOST_ROUNDS] = [86_400_000, 1_000_000, 1023];
const CLOCKS = {
  move_ms: { max: DAY_MS, defaultValue: 5000 },
  game_ms: { max: DAY_MS, required: false },
  wait_ms: { min: 0, max: DAY_MS, defaultValue: 60_000 },
  strikes: { max: 100, defaultValue: 3 },
};

/** @type {(values: Values, form: HTMLFormElement, entry: Entry) => object} */
function planOf(values, form, { bots, pins }) {
  const { format, challenger, bye } = values;
  const rules = [...rulesIn(form), ...(values.other_rules.match(/\S+/g) ?? [])];
  if (bots.length < 2) throw new Refusal(say("plan.tooFew"));
  if (rules.length === 0) throw new Refusal(say("plan.noRules"));
  const inOrder = challenger ? [challenger, ...bots.filter((bot) => bot !== challenger)] : bots;
  return {
    format,
    bots: inOrder.map((bot) => (pins[bot] ? `${bot}:${pins[bot]}` : bot)),
    ...(format === "swiss" && { rounds: Number(values.rounds), bye }),
    ...Object.fromEntries(
      ["games", ...Object.keys(CLOCKS)].map((key) => [key, values[key] ? Number(values[key]) : null]),
    ),
    title: values.title.trim() || null,
    rules,
    hand_ins_only: "hand_ins_only" in values,
    on_broken: "forfeit" in values ? "forfeit" : "refuse",
    seed_from: values.seed_from || null,
  };
}

/**
 * The format, with the settings that it has and the others lack.
 * @type {(props: {bots: string[]}) => View}
 */
function FormatFields({ bots }) {
  const [format, setFormat] = useState(FORMATS[0]);
  const byes = ["half", "full"].map((share) => [share, say(`plan.bye.${share}`)]);
  const swiss = htm`<${NumberField} label=${say("plan.rounds")} name="rounds" max=${MOST_ROUNDS} defaultValue="3" />
    <${Select} label=${say("plan.bye")} name="bye" options=${byes} />`;
  const gauntlet = htm`<${Select} label=${say("plan.challenger")} name="challenger"
    options=${bots.map((bot) => [bot, bot])} />`;
  return htm`<${Select} label=${say("plan.format")} name="format"
      options=${FORMATS.map((one) => [one, term("format", one)])}
      onInput=${(/** @type {any} */ event) => setFormat(event.target.value)} />
    ${format === "swiss" && swiss}${format === "gauntlet" && gauntlet}`;
}

/** @type {(props: {changed: () => Promise<void>}) => View} */
export function Plan({ changed }) {
  const [offered] = useLoad((signal) => Promise.all([accountList(signal), ladderOptions(signal), presets(signal)]));
  const [[chosen, setChosen], edits] = [useState(/** @type {Entry | null} */ (null)), useRef(0)];
  const [{ plan, forecast, cup }, setStep] = useState(
    /** @type {{plan?: object, forecast?: Forecast, cup?: Cup}} */ ({}),
  );
  if (!offered) return null;
  const [accounts, ladders, known] = offered;
  const entry = chosen ?? { bots: acceptedAmong(accounts), pins: {} };

  const edited = () => {
    edits.current++;
    setStep({});
  };
  const choose = (/** @type {Entry} */ now) => {
    setChosen(now);
    edited();
  };
  /** @type {(values: Values, form: HTMLFormElement) => Promise<void>} */
  const check = async (values, form) => {
    edited();
    const [wanted, before] = [planOf(values, form, entry), edits.current];
    const found = await forecastOf(wanted);
    if (edits.current === before) setStep({ plan: wanted, forecast: found });
  };
  const start = async () => {
    setStep({ cup: await startTournament(plan ?? {}) });
    await changed();
  };
  const clocks = Object.entries(CLOCKS).map(
    ([name, bounds]) => htm`<${NumberField} label=${say(`plan.${name}`)} name=${name} ...${bounds} />`,
  );
  const started = cup && htm`<a href=${`#/tournaments/${cup.id}`} ref=${takeFocus}>${cup.title || cup.id}</a>`;
  return htm`<${Section} id="plan" title=${say("plan.new")}>
    <${Form} label=${say("plan.check")} act=${check} onInput=${edited}>
      <div class="fields">
        <${Field} label=${say("plan.title")} name="title" maxlength="200" />
        <${FormatFields} bots=${entry.bots} />
        <${NumberField} label=${say("plan.games")} name="games" max=${MOST_GAMES} defaultValue="10" />
      </div>
      <${RulesField} presets=${known}>
        <div class="fields">
          <${NameField} label=${say("plan.otherRules")} name="other_rules" placeholder="salvo:shots=3" />
        </div>
      <//>
      <${Entrants} accounts=${accounts} ladders=${ladders} entry=${entry} choose=${choose} />
      <${Tick} name="hand_ins_only" defaultChecked>${say("plan.handInsOnly")}<//>
      <${Tick} name="forfeit">${say("plan.forfeit")}<//>
      <details><summary>${say("plan.clocks")}</summary><div class="fields">${clocks}</div></details>
    <//>
    <div id="forecast">
      ${
        forecast &&
        htm`<${Form} label=${say("plan.start")} act=${start}>
          <${ForecastInWords} forecast=${forecast} accounts=${accounts} />
          <p class="note">${say("plan.fixed")}</p>
        <//>`
      }
      ${started && htm`<p role="status">${say("plan.started")} ${started}</p>`}
    </div>
  <//>`;
}
