// Sections, tables, and lists whose rows have buttons.

/** @import { View } from "./preact.js" */

import { refill } from "../dom.js";
import { number, say } from "../words.js";
import { Button, Tools } from "./forms.js";
import "./phrases.js";
import { htm, useState } from "./preact.js";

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
 * What a program printed. It takes the keyboard, so that it can be scrolled.
 * @type {(props: {text?: string}) => View}
 */
export const Printout = ({ text }) =>
  text && htm`<pre class="printout" tabindex="0" role="group" aria-label=${say("row.log")}>${text}</pre>`;

/** @type {(...facts: unknown[]) => string} */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/**
 * The first few of them, and how many more there are.
 * @type {(all: string[], most?: number) => string}
 */
export const someOf = (all, most = 8) =>
  all.length > most ? say("list.more", all.slice(0, most).join(", "), number(all.length - most)) : all.join(", ");
