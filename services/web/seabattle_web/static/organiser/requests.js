// The organiser's routes. Every one under /api/contest gets its address from `contestUrl`.

/** @import { Options, Query } from "../requests.js" */
/** @import { ClassList, Cup, Forecast, Person, Roster } from "./types.js" */

import { get } from "../api.js";
import { zoneName } from "../kit/moments.js";
import { json, path, request, withQuery } from "../requests.js";

/** @typedef {{name: string, password: string | null}} Password Null for one who was registered already. */

/** @type {(parts: string[], query?: Query) => string} */
const contestUrl = (parts, query) => withQuery(path("contest", ...parts), query);

/** @type {(method: string, parts: string[], options?: Options) => Promise<any>} */
const contest = (method, parts, { query, ...options } = {}) => json(method, contestUrl(parts, query), options);

/** @type {(values: Record<string, string>) => string[][]} */
const filledIn = (values) => Object.entries(values).filter(([, value]) => value);

export const codeUrl = () => contestUrl(["code"]);

/** @type {(signal?: AbortSignal, results?: {ladder?: string, tournament?: string}) => Promise<ClassList>} */
export const classList = (signal, results = {}) => contest("GET", ["students"], { query: filledIn(results), signal });

/** @type {(file: Blob, columns: Record<string, string>) => Promise<Roster>} */
export const readRoster = (body, columns) => contest("POST", ["roster"], { query: filledIn(columns), body });

/** @type {(people: Person[], query: Query) => Promise<{passwords: Password[], problem: string | null}>} */
export const addStudents = (body, query) => contest("POST", ["students"], { query, body });

/** @type {(name: string, details: object) => Promise<unknown>} */
export const editStudent = (name, body) => contest("PATCH", ["students", name], { body });

/** @type {(name: string) => Promise<string>} */
export const newPassword = async (name) => (await contest("POST", ["students", name, "password"])).password;

/** @type {(name: string) => Promise<unknown>} */
export const removeStudent = (name) => contest("DELETE", ["students", name]);

/** @type {(name: string) => Promise<unknown>} */
export const restoreStudent = (name) => contest("POST", ["students", name, "restore"]);

/** @type {(name: string) => Promise<unknown>} */
export const eraseStudent = (name) => contest("POST", ["erase"], { body: { names: [name] } });

/** @type {(name: string, at: number | null) => Promise<unknown>} */
export const extend = (name, at) => contest("PUT", ["students", name, "deadline"], { body: { at } });

/** @type {(at: number | null) => Promise<unknown>} */
export const setDeadline = (at) => contest("PUT", ["deadline"], { body: { at, zone: zoneName() } });

/** @type {(open: boolean) => Promise<unknown>} */
export const setOpen = (open) => contest("POST", [open ? "open" : "close"]);

/** @type {(places: number) => Promise<unknown>} */
export const renewLink = (places) => contest("PUT", ["sign-up"], { body: { places } });

export const revokeLink = () => contest("DELETE", ["sign-up"]);

/** @type {(plan: object) => Promise<Forecast>} */
export const forecastOf = (body) => contest("POST", ["forecast"], { body });

/** @type {(plan: object) => Promise<Cup>} */
export const startTournament = (body) => contest("POST", ["tournaments"], { body });

/** @type {(id: string, action: string, body?: object) => Promise<Cup>} */
export const steer = (id, action, body) => contest("POST", ["tournaments", id, action], { body });

/** @type {(wanted: Record<string, string>) => Promise<Blob>} */
export const gradebook = async (wanted) => (await request("GET", contestUrl(["gradebook"], filledIn(wanted)))).body;

/** @type {(filter: {limit: number, status?: string}, signal: AbortSignal) => Promise<Cup[]>} */
export const tournaments = async (filter, signal) => (await get(path("tournaments"), filter, signal)).tournaments;

/**
 * As a menu's options.
 * @type {(signal: AbortSignal) => Promise<string[][]>}
 */
export async function ladderOptions(signal) {
  /** @type {{ladders: {name: string, title: string | null}[]}} */
  const { ladders } = await get(path("ladders"), null, signal);
  return ladders.map(({ name, title }) => [name, title || name]);
}
