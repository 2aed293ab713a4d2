// Hooks that give a component what the arena has.

import { POLL_MS } from "../api.js";
import { useLayoutEffect, useMemo, useState } from "./preact.js";

/**
 * Loads a value now, and again when `inputs` change. It is undefined until the first answer, and an error is thrown
 * from the component. The function beside it loads again, as after a write.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {unknown[]} [inputs] All that `load` uses which can change.
 * @param {(value: T) => number | null} [restMs] How long to wait before the next look, if there is to be one.
 * @returns {[T | undefined, () => Promise<void>]}
 */
export function useLoad(load, inputs = [], restMs = () => null) {
  const [state, setState] = useState(/** @type {{value?: T, error?: unknown}} */ ({}));
  const loader = useMemo(() => {
    const ended = new AbortController();
    let [asked, shown, timer] = [0, 0, 0];
    /** @param {number} ms */
    const lookIn = (ms) => {
      timer = window.setTimeout(() => ended.signal.aborted || (document.hidden ? lookIn(ms) : reload()), ms);
    };
    const reload = async () => {
      const turn = ++asked;
      clearTimeout(timer);
      try {
        const value = await load(ended.signal);
        if (turn < shown || ended.signal.aborted) return; // A later answer overtook this one.
        shown = turn;
        setState({ value });
        const ms = restMs(value);
        if (turn === asked && ms !== null) lookIn(ms);
      } catch (error) {
        if (!ended.signal.aborted) setState({ error });
      }
    };
    return { ended, reload };
  }, inputs);
  useLayoutEffect(() => {
    loader.reload();
    return () => loader.ended.abort();
  }, [loader]);
  if (state.error) throw state.error;
  return [state.value, loader.reload];
}

/**
 * Loads a value, and keeps it up to date while the tab is in view.
 * @type {<T>(load: (signal: AbortSignal) => Promise<T>, inputs?: unknown[]) => [T | undefined, () => Promise<void>]}
 */
export const usePoll = (load, inputs) => useLoad(load, inputs, () => POLL_MS);
