// Sends the request of each form at /docs, and shows the answer as it comes.

import { html } from "../dom.js";

// An export may be gigabytes long, and a stream need never end.
const MOST_SHOWN = 100_000;
const login = /** @type {HTMLFormElement} */ (document.getElementById("login"));
let underWay = new AbortController();

/** @type {(text: string) => string} */
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** @type {(form: HTMLFormElement) => {url: URL, method: string, headers: Headers, body?: string | File}} */
function requestOf(form) {
  // The header keeps the browser from asking for a password by itself.
  const [query, headers] = [new URLSearchParams(), new Headers({ "X-Requested-With": "docs" })];
  let path = form.dataset.path ?? "";
  /** @type {string | File | undefined} */
  let body;
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[data-in]"))) {
    const [{ name = "", in: place }, value] = [field.dataset, field.value.trim()];
    if (place === "body") body = field.files?.[0] ?? value;
    else if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value) (place === "header" ? headers : query).set(name, value);
  }
  if (typeof body === "string") headers.set("Content-Type", "application/json");
  if (login.account.value) {
    const bytes = new TextEncoder().encode(`${login.account.value.trim()}:${login.password.value.trim()}`);
    headers.set("Authorization", `Basic ${btoa(String.fromCharCode(...bytes))}`);
  }
  const url = Object.assign(new URL(`.${path}`, document.baseURI), { search: String(query) });
  return { url, method: form.dataset.method ?? "GET", headers, body };
}

/**
 * It names the account, and curl then asks for the password.
 * @type {(request: ReturnType<typeof requestOf>) => string}
 */
function asCurl({ url, method, headers, body }) {
  const shown = [...headers].filter(([name]) => !["authorization", "x-requested-with"].includes(name));
  return [
    "curl",
    method !== "GET" && `-X ${method}`,
    login.account.value && `-u ${quoted(login.account.value.trim())}`,
    ...shown.map(([name, value]) => `-H ${quoted(`${name}: ${value}`)}`),
    body !== undefined &&
      (body instanceof File ? `--data-binary ${quoted(`@${body.name}`)}` : `--data-raw ${quoted(body)}`),
    quoted(url.href),
  ]
    .filter(Boolean)
    .join(" ");
}

/** @type {(response: Response, answer: HTMLElement) => Promise<void>} */
async function showBody(response, answer) {
  const type = response.headers.get("content-type") ?? "";
  if (!response.body || !/^text|json/.test(type))
    return void (answer.textContent = type && `(${type}, which is not shown)`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value;
    answer.textContent = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}\n(and more)` : text;
    if (text.length > MOST_SHOWN) return;
  }
  if (text && type.startsWith("application/json")) answer.textContent = JSON.stringify(JSON.parse(text), null, 2);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form === login) return;
  underWay.abort();
  const mine = (underWay = new AbortController());
  const [command, status, answer] = [
    html("pre", { class: "command" }),
    html("b", null, "Sending…"),
    html("pre", { tabindex: 0 }),
  ];
  form.querySelector("output")?.replaceChildren(command, status, answer);
  try {
    const { url, ...rest } = requestOf(form);
    command.textContent = asCurl({ url, ...rest });
    const response = await fetch(url, { ...rest, signal: mine.signal });
    status.textContent = `${response.status} ${response.statusText}`;
    await showBody(response, answer);
  } catch (error) {
    status.append(mine.signal.aborted ? " (stopped for the next request)" : ` It failed: ${error}`);
  } finally {
    mine.abort();
  }
});
