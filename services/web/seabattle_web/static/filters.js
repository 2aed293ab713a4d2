// The form above a list. Its fields are the API's filters, and it puts them into the address.

import { get, path } from "./api.js";
import { VERBATIM, html } from "./dom.js";
import { say, term } from "./words.js";

/** @typedef {Record<string, string>} Filters */
/** @typedef {{element: HTMLElement, chosen: () => Filters}} Control */

const REASONS = ["fleet_destroyed", "accuracy", "timeout", "crashed", "illegal_commands", "resigned", "aborted"];
const MOST_SUGGESTED = 300;
const PHONE = "(max-width: 600px)";
// The event of a Show that leaves the address as it is, and so loads nothing by itself.
export const SAME_FILTERS = "samefilters";

/** @type {(phrase: string, control: HTMLElement) => HTMLElement} */
const field = (phrase, control) => html("label", null, say(phrase), control);

/**
 * Each suggestion is a value and its title, and either may be typed.
 * @type {(name: string, phrase: string, filters: Filters, suggested?: (string | null)[][]) => Control}
 */
function typed(name, phrase, filters, suggested = []) {
  const box = html("input", { name, value: filters[name], list: `known-${name}`, autocomplete: "off", ...VERBATIM });
  const options = suggested.map(([value, label]) => html("option", { value, label }));
  const chosen = () => {
    const text = box.value.trim().replace(/^@/, "").toLowerCase();
    const isValue = !text || suggested.some(([value]) => value === text);
    return { [name]: (!isValue && suggested.find(([, title]) => title?.toLowerCase() === text)?.[0]) || text };
  };
  return { element: html("div", null, field(phrase, box), html("datalist", { id: `known-${name}` }, options)), chosen };
}

/**
 * Each option is some filters, as they stand in an address, and its text. The last that fits is shown.
 * @type {(phrase: string, options: string[][], filters: Filters) => Control}
 */
function picked(phrase, options, filters) {
  const offered = [["", say("filter.any")], ...options].map(([value, text]) => html("option", { value }, text));
  const select = html("select", null, offered);
  const fits = (/** @type {string[]} */ [value]) =>
    [...new URLSearchParams(value)].every(([name, one]) => filters[name] === one);
  select.value = options.findLast(fits)?.[0] ?? "";
  const names = options.flatMap(([value]) => [...new URLSearchParams(value).keys()]);
  const blank = Object.fromEntries(names.map((name) => [name, ""]));
  return {
    element: field(phrase, select),
    chosen: () => ({ ...blank, ...Object.fromEntries(new URLSearchParams(select.value)) }),
  };
}

/** @type {(name: string, words: Iterable<string>) => string[][]} */
const termsOf = (name, words) =>
  [...words].map((word) => [String(new URLSearchParams({ [name]: word })), term(name, word)]);

/** @type {(filters: Filters, seen: string[], signal: AbortSignal) => Promise<Control[]>} */
async function gameControls(filters, seen, signal) {
  /** @type {(kind: string) => Promise<{name: string, id: string, title: string | null}[]>} */
  const listed = async (kind) => (await get(path(kind), { limit: MOST_SUGGESTED }, signal))[kind];
  const [rules, bots, cups] = await Promise.all(["rules", "bots", "tournaments"].map(listed));
  const [names, ids] = [bots.map(({ name, title }) => [name, title]), cups.map(({ id, title }) => [id, title])];
  const rulesets = new Set([...rules.map(({ name }) => name), ...seen, filters.rules].filter(Boolean));
  const states = [
    ["live=true&stopped=false", say("live")],
    ["stopped=true", say("status.stopped")],
    ["live=false", say("filter.over")],
  ];
  const counted = ["true", "false"].map((is) => [`counted=${is}`, say(`filter.counted.${is}`)]);
  return [
    typed("bot", "bot", filters, names),
    typed("rival", "ladder.rival", filters, names),
    typed("loser", "filter.loser", filters, names),
    typed("tournament", "tournament", filters, ids),
    picked("rules", termsOf("rules", rulesets), filters),
    picked("filter.reason", termsOf("reason", REASONS), filters),
    picked("status", states, filters.live === "true" ? { stopped: "false", ...filters } : filters),
    picked("filter.counted", counted, filters),
  ];
}

/** @type {(filters: Filters) => Control[]} */
function tournamentControls(filters) {
  const states = [
    ["status=running&stopped=false", say("status.running")],
    ["stopped=true", say("status.stopped")],
    ...termsOf("status", ["paused", "finished", "cancelled"]),
  ];
  return [picked("status", states, filters.status === "running" ? { stopped: "false", ...filters } : filters)];
}

/**
 * `seen` has the rulesets of the listed games, which may be no presets.
 * @type {(kind: string, filters: Filters, seen: string[], signal: AbortSignal) => Promise<HTMLElement>}
 */
export async function filtersView(kind, filters, seen, signal) {
  const controls =
    kind === "games"
      ? await gameControls(filters, seen, signal)
      : kind === "bots"
        ? [typed("containing", "filter.containing", filters)]
        : tournamentControls(filters);
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const wanted = Object.assign({}, filters, { after: "" }, ...controls.map(({ chosen }) => chosen()));
    const query = String(new URLSearchParams(Object.entries(wanted).filter(([, value]) => value)));
    const before = location.hash;
    location.hash = `#/${kind}${query && "?"}${query}`;
    if (location.hash === before) form.dispatchEvent(new Event(SAME_FILTERS, { bubbles: true }));
  };
  const inForce = Object.keys(filters).filter((name) => !["after", "limit"].includes(name));
  const clear = inForce.length > 0 && html("a", { href: `#/${kind}` }, say("filter.clear"));
  const go = html("button", { class: "main" }, say("filter.show"));
  /** @type {HTMLElement} */
  const form = html(
    "form",
    { class: `filters of-${kind}`, onsubmit },
    controls.map(({ element }) => element),
    go,
    clear,
  );
  if (controls.length === 1 || !matchMedia(PHONE).matches) return form;
  const summary = [
    say("filter.all"),
    ...inForce.map((name) => term(name, filters[name])).filter((one) => !/^(true|false)$/.test(one)),
  ];
  return html("details", null, html("summary", { class: "wraps" }, summary.join(" · ")), form);
}
