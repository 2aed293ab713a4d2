// Every element is made here, and text only ever becomes a text node, so no name or title can be markup.

import { placeIn, returnTo, unfoldAs } from "./place.js";

// For a name or a code, which a phone must not correct. With capitals, Preact too sets these as attributes.
export const VERBATIM = { autoCapitalize: "none", autoCorrect: "off", spellCheck: "false" };

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value || value === 0 || (name === "value" && value === ""))
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const link = (parts, ...children) =>
  html("a", { href: `#/${parts.map(encodeURIComponent).join("/")}` }, children);

export const section = (title, ...children) => html("section", null, html("h2", null, title), children);

// overflow.js has put them on what is shown, and they must not count as a difference.
function keepSigns(node, fresh) {
  const [shown, coming] = [node, fresh].map((one) => one.querySelectorAll(".scrolls"));
  coming.forEach((box, at) => shown[at]?.dataset.sign && (box.dataset.sign = shown[at].dataset.sign));
}

// Replaces a node's children only if they differ, and keeps the viewer's place among them.
export function refill(node, ...children) {
  const fresh = node.cloneNode();
  fresh.append(...present(children));
  const place = placeIn(node);
  unfoldAs(fresh, place);
  keepSigns(node, fresh);
  if (fresh.isEqualNode(node)) return;
  node.replaceChildren(...fresh.childNodes);
  returnTo(node, place);
}

export function choice(label, options, current, onChange) {
  const select = html(
    "select",
    { "aria-label": label, onchange: () => onChange(select.value) },
    options.map(([value, text]) => html("option", { value, selected: value === current }, text)),
  );
  return select;
}

// A heading that starts with ">" has its column set to the right.
export function table(headings, rows, attributes) {
  const align = headings.map((heading) => (heading.startsWith(">") ? { class: "number" } : {}));
  const head = headings.map((heading, x) => html("th", { scope: "col", ...align[x] }, heading.replace(/^>/, "")));
  const body = rows.map((row) =>
    html(
      "tr",
      null,
      row.map((cell, x) => html("td", align[x], cell)),
    ),
  );
  const whole = html("table", attributes, html("thead", null, html("tr", null, head)), html("tbody", null, body));
  return html("div", { class: "scrolls", tabindex: !whole.querySelector("a") && 0 }, whole);
}
