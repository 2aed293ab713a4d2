// Sections, tables, and lists whose rows have buttons.

/** @import { View } from "./preact.js" */

import { refill } from "../dom.js";
import { number, say } from "../words.js";
import { Button, Tools } from "./forms.js";
import "./phrases.js";
import { placesIn } from "./places.js";
import { htm, useState } from "./preact.js";

const MOST_LINKS = 2000;

/** @type {(props: {title: string, children: View}) => View} */
export const Section = ({ title, children, ...rest }) =>
  htm`<section ...${rest}><h2>${title}</h2>${children}</section>`;

/** @type {(props: {to: string[], children: View}) => View} */
export const Link = ({ to, ...rest }) => htm`<a href=${`#/${to.map(encodeURIComponent).join("/")}`} ...${rest} />`;

/**
 * Shows elements that the spectators' screens draw with dom.js. A function is given the node, to measure.
 * @type {(props: {tag?: string, content: unknown}) => View}
 */
export function Drawn({ tag = "div", content }) {
  /** @param {HTMLElement | null} node */
  const fill = (node) => node && refill(node, typeof content === "function" ? content(node) : content);
  return htm`<${tag} ref=${fill} />`;
}

/**
 * A heading that starts with ">" has its column set to the right.
 * @type {(props: {headings: string[], rows: View[][]}) => View}
 */
export function Table({ headings, rows }) {
  const kinds = headings.map((heading) => (heading.startsWith(">") ? "number" : undefined));
  const head = headings.map((text, x) => htm`<th scope="col" class=${kinds[x]}>${text.replace(/^>/, "")}</th>`);
  const body = rows.map((row) => htm`<tr>${row.map((cell, x) => htm`<td class=${kinds[x]}>${cell}</td>`)}</tr>`);
  return htm`<div class="scrolls" tabindex="0">
    <table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>
  </div>`;
}

/**
 * Its children are one array of keyed rows, or undefined while they are being loaded.
 * @type {(props: {children?: View[]}) => View}
 */
export const Rows = ({ children }) =>
  children?.length === 0 ? htm`<p class="note">${say("nothing")}</p>` : htm`<ul class="rows">${children}</ul>`;

/**
 * Its children are its buttons, and `of` names what they act on. A `log` gets a button that folds it out.
 * @type {(props: {facts: View, note?: View, of?: string, log?: View, children?: View}) => View}
 */
export function Row({ facts, note, of, log, children }) {
  const [isOpen, setOpen] = useState(false);
  const toggle = htm`<${Button} label=${say("row.log")} aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)} />`;
  return htm`<li>
    <div class="facts"><div>${facts}</div>${note && htm`<div class="note">${note}</div>`}</div>
    <${Tools} of=${of}>${children}${log && toggle}<//>
    ${isOpen && htm`<div class="fold">${log}</div>`}
  </li>`;
}

/**
 * @typedef {object} Links Where the places in a printout lead. With `go`, a click calls that and stays here.
 * @property {string[]} [files] The author's paths.
 * @property {(file: string, line: number, column?: number) => string} [hrefOf]
 * @property {(file: string, line: number, column?: number) => void} [go]
 */

/** @type {(text: string, links: Links) => View[]} */
function withLinks(text, { files = [], hrefOf, go }) {
  const places = hrefOf || go ? placesIn(text, files).slice(0, MOST_LINKS) : [];
  const parts = places.flatMap(({ file, line, column, start, end }, index) => {
    const follow = (/** @type {Event} */ event) => {
      if (go) event.preventDefault();
      go?.(file, line, column);
    };
    const href = hrefOf?.(file, line, column) ?? location.href;
    const link = htm`<a href=${href} onClick=${follow}>${text.slice(start, end)}</a>`;
    return [text.slice(places[index - 1]?.end ?? 0, start), link];
  });
  return [...parts, text.slice(places.at(-1)?.end ?? 0)];
}

/**
 * What a program printed. It takes the keyboard, so that it can be scrolled.
 * @type {(props: {text?: string} & Links) => View}
 */
export const Printout = ({ text, ...links }) =>
  text &&
  htm`<pre class="printout" tabindex="0" role="group" aria-label=${say("row.log")}>${withLinks(text, links)}</pre>`;

/** @type {(...facts: unknown[]) => string} */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/**
 * The first few of them, and how many more there are.
 * @type {(all: string[], most?: number) => string}
 */
export const someOf = (all, most = 8) =>
  all.length > most ? say("list.more", all.slice(0, most).join(", "), number(all.length - most)) : all.join(", ");
