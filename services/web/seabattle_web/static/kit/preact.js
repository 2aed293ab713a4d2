// Preact, as the screens use it. `htm` makes elements without ever making markup from a string.

import tagged from "../vendor/htm/htm.js";
import { h } from "../vendor/preact/preact.js";

/** @typedef {import("../vendor/preact/preact.js").ComponentChildren} View */

export { createContext, render } from "../vendor/preact/preact.js";
// Effects are the layout kind, since the other waits for a frame, which a hidden tab does not get.
export { useContext, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact/hooks.js";

export const htm = tagged.bind(h);

/**
 * As a `ref`, it gives an element the keyboard when that appears.
 * @type {(element: HTMLElement | null) => void}
 */
export const takeFocus = (element) => element?.focus();
