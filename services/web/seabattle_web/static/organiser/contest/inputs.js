// Ties fields to the parts of a draft.

/** @typedef {{target: HTMLInputElement}} Typed */

/**
 * Gives a function that makes the properties of the field for one key.
 * @template T
 * @param {T} draft
 * @param {(change: Partial<T>) => void} edit
 * @returns {(key: keyof T) => object}
 */
export const inputsOf = (draft, edit) => (key) => ({
  value: draft[key] ?? "",
  onInput: (/** @type {Typed} */ { target }) => edit(/** @type {Partial<T>} */ ({ [key]: target.value })),
});

/** @type {<T extends {key: unknown}>(all: T[], key: unknown, change: Partial<T>) => T[]} */
export const withChange = (all, key, change) => all.map((one) => (one.key === key ? { ...one, ...change } : one));

export const POINTS = { min: 0, max: 10_000, step: 0.01 };
