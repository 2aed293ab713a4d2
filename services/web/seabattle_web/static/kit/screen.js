// Puts a component on the page.

/** @import { View } from "./preact.js" */

import { html } from "../dom.js";
import { Dialogues } from "./dialogue.js";
import { htm, render, useErrorBoundary } from "./preact.js";

/** @type {(props: {failed: (error: unknown) => void, children: View}) => View} */
function Screen({ failed, children }) {
  const [error] = useErrorBoundary(failed);
  return !error && htm`<${Dialogues}>${children}<//>`;
}

/**
 * Shows it until the viewer leaves. It rejects with any error that no component has caught.
 * @type {(main: HTMLElement, kind: string, view: View, signal: AbortSignal) => Promise<never>}
 */
export const showScreen = (main, kind, view, signal) =>
  new Promise((_, reject) => {
    signal.throwIfAborted();
    const node = main.appendChild(html("div", { class: `forms ${kind}` }));
    signal.addEventListener("abort", () => render(null, node));
    render(htm`<${Screen} failed=${reject}>${view}<//>`, node);
  });
