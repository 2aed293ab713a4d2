// The form for a new tournament. It starts only what has just been checked.

import { html, link, refill, section } from "../dom.js";
import { VERBATIM, askingForm, field, fields, input, menu, note, offer, tick, wholeNumber } from "../my-bot/forms.js";
import { Refusal, presets } from "../play/requests.js";
import { say, term } from "../words.js";
import { entrantsView } from "./entrants.js";
import { forecastInWords } from "./forecast.js";
import { classList, forecastOf, ladderOptions, startTournament } from "./requests.js";

const FORMATS = ["round-robin", "swiss", "knockout", "gauntlet"];
const [DAY_MS, MOST_GAMES, MOST_ROUNDS] = [86_400_000, 1_000_000, 1023];

/** @param {string[]} names The presets. */
function rulesView(names) {
  const boxes = names.map((value, place) => input({ type: "checkbox", value, checked: place === 0 }));
  const others = input({ placeholder: "salvo:shots=3", ...VERBATIM });
  const ticks = html(
    "div",
    { class: "ticks" },
    boxes.map((box) => tick(box, term("rules", box.value))),
  );
  return {
    element: html(
      "fieldset",
      null,
      html("legend", null, say("rules")),
      ticks,
      fields(field("plan.otherRules", others)),
    ),
    chosen: () => [
      ...boxes.filter((box) => box.checked).map((box) => box.value),
      ...(others.value.match(/\S+/g) ?? []),
    ],
  };
}

/** The settings that one format has and the others lack. */
function formatView() {
  const format = menu(FORMATS.map((name) => [name, term("format", name)]));
  const [rounds, challenger] = [wholeNumber(1, MOST_ROUNDS, 3), menu()];
  const bye = menu(["half", "full"].map((share) => [share, say(`plan.bye.${share}`)]));
  const swiss = [field("plan.rounds", rounds), field("plan.bye", bye)];
  const gauntlet = field("plan.challenger", challenger);
  return {
    members: [field("plan.format", format), swiss, gauntlet],
    /** @param {string[]} bots */
    show(bots) {
      for (const one of swiss) one.hidden = rounds.disabled = format.value !== "swiss";
      gauntlet.hidden = format.value !== "gauntlet";
      offer(
        challenger,
        bots.map((bot) => [bot, bot]),
      );
    },
    /** @param {string[]} bots */
    settings: (bots) => ({
      format: format.value,
      bots: gauntlet.hidden ? bots : [challenger.value, ...bots.filter((bot) => bot !== challenger.value)],
      ...(format.value === "swiss" && { rounds: rounds.valueAsNumber, bye: bye.value }),
    }),
  };
}

/** @type {(changed: () => Promise<void>, signal: AbortSignal) => Promise<HTMLElement>} */
export async function planView(changed, signal) {
  const [{ students }, ladders, known] = await Promise.all([classList(signal), ladderOptions(signal), presets(signal)]);
  const [entrants, rules, format] = [
    entrantsView(students, ladders, signal),
    rulesView(known.map(({ name }) => name)),
    formatView(),
  ];
  const [title, checked] = [input({ maxlength: 200 }), html("div", { id: "forecast" })];
  const numbers = {
    games: wholeNumber(1, MOST_GAMES, 10),
    move_ms: wholeNumber(1, DAY_MS, 5000),
    game_ms: wholeNumber(1, DAY_MS),
    wait_ms: wholeNumber(0, DAY_MS, 60_000),
    strikes: wholeNumber(1, 100, 3),
  };
  const [handInsOnly, forfeit] = [input({ type: "checkbox", checked: true }), input({ type: "checkbox" })];
  const plan = () => ({
    ...format.settings(entrants.bots()),
    ...Object.fromEntries(Object.entries(numbers).map(([key, box]) => [key, box.value ? box.valueAsNumber : null])),
    title: title.value.trim() || null,
    rules: rules.chosen(),
    hand_ins_only: handInsOnly.checked,
    on_broken: forfeit.checked ? "forfeit" : "refuse",
    seed_from: entrants.ladder.value || null,
  });

  /** @param {object} wanted */
  const start = async (wanted) => {
    const { id, title: named } = await startTournament(wanted, signal);
    refill(checked, html("p", { role: "status" }, `${say("plan.started")} `, link(["tournaments", id], named || id)));
    checked.querySelector("a")?.focus();
    await changed();
  };
  const check = async () => {
    const wanted = plan();
    refill(checked);
    if (entrants.bots().length < 2) throw new Refusal(422, say("plan.tooFew"));
    if (wanted.rules.length === 0) throw new Refusal(422, say("plan.noRules"));
    const forecast = await forecastOf(wanted, signal);
    if (JSON.stringify(wanted) !== JSON.stringify(plan())) return; // She has changed the form meanwhile.
    checked.replaceChildren(
      askingForm("plan.start", () => start(wanted), [forecastInWords(forecast), note("plan.fixed")]),
    );
    checked.querySelector("h3")?.focus();
  };
  const [games, ...clocks] = Object.entries(numbers).map(([key, box]) => field(`plan.${key}`, box));
  const form = askingForm("plan.check", check, [
    fields(field("plan.title", title), format.members, games),
    rules.element,
    entrants.element,
    tick(handInsOnly, say("plan.handInsOnly")),
    tick(forfeit, say("plan.forfeit")),
    html("details", null, html("summary", null, say("plan.clocks")), fields(clocks)),
  ]);
  const edited = () => {
    refill(checked);
    format.show(entrants.bots());
  };
  form.addEventListener("input", edited);
  // The browser cannot point at a wrong field that is folded away.
  form.addEventListener(
    "invalid",
    ({ target }) => /** @type {Element} */ (target).closest("details")?.toggleAttribute("open", true),
    true,
  );
  edited();
  return Object.assign(section(say("plan.new"), form, checked), { id: "plan" });
}
