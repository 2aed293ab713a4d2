// The gateway's routes for the organiser. Each call takes the signal that is aborted when she leaves the page.

/** @import { ClassList, Cup, Forecast, Person, Roster } from "./types.js" */

import { get, path } from "../api.js";
import { json, request } from "../my-bot/requests.js";
import { zoneName } from "./moments.js";

/** @typedef {{name: string, password: string | null}} Password Null for one who was registered already. */

/** @type {(route: string, query: Record<string, string>) => string} */
const withQuery = (route, query) =>
  `${path("contest", route)}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

export const CODE_URL = path("contest", "code");

/** @type {(signal: AbortSignal, results?: {ladder?: string, tournament?: string}) => Promise<ClassList>} */
export const classList = (signal, results = {}) => json("GET", withQuery("students", results), signal);

/** @type {(file: Blob, columns: Record<string, string>, signal: AbortSignal) => Promise<Roster>} */
export const readRoster = (file, columns, signal) => json("POST", withQuery("roster", columns), signal, file);

/**
 * @type {(people: Person[], options: string[][], signal: AbortSignal) =>
 *   Promise<{passwords: Password[], problem: string | null}>}
 */
export const addStudents = (people, options, signal) =>
  json("POST", `${path("contest", "students")}?${new URLSearchParams(options)}`, signal, people);

/** @type {(name: string, details: object, signal: AbortSignal) => Promise<unknown>} */
export const editStudent = (name, details, signal) => json("PATCH", path("contest", "students", name), signal, details);

/** @type {(name: string, signal: AbortSignal) => Promise<string>} */
export const newPassword = async (name, signal) =>
  (await json("POST", path("contest", "students", name, "password"), signal)).password;

/** @type {(name: string, signal: AbortSignal) => Promise<unknown>} */
export const removeStudent = (name, signal) => json("DELETE", path("contest", "students", name), signal);

/** @type {(name: string, signal: AbortSignal) => Promise<unknown>} */
export const restoreStudent = (name, signal) => json("POST", path("contest", "students", name, "restore"), signal);

/** @type {(name: string, signal: AbortSignal) => Promise<unknown>} */
export const eraseStudent = (name, signal) => json("POST", path("contest", "erase"), signal, { names: [name] });

/** @type {(name: string, at: number | null, signal: AbortSignal) => Promise<unknown>} */
export const extend = (name, at, signal) => json("PUT", path("contest", "students", name, "deadline"), signal, { at });

/** @type {(at: number | null, signal: AbortSignal) => Promise<unknown>} */
export const setDeadline = (at, signal) => json("PUT", path("contest", "deadline"), signal, { at, zone: zoneName() });

/** @type {(open: boolean, signal: AbortSignal) => Promise<unknown>} */
export const setOpen = (open, signal) => json("POST", path("contest", open ? "open" : "close"), signal);

/** @type {(places: number, signal: AbortSignal) => Promise<unknown>} */
export const renewLink = (places, signal) => json("PUT", path("contest", "sign-up"), signal, { places });

/** @type {(signal: AbortSignal) => Promise<unknown>} */
export const revokeLink = (signal) => json("DELETE", path("contest", "sign-up"), signal);

/** @type {(plan: object, signal: AbortSignal) => Promise<Forecast>} */
export const forecastOf = (plan, signal) => json("POST", path("contest", "forecast"), signal, plan);

/** @type {(plan: object, signal: AbortSignal) => Promise<Cup>} */
export const startTournament = (plan, signal) => json("POST", path("contest", "tournaments"), signal, plan);

/** @type {(id: string, action: string, signal: AbortSignal, body?: object) => Promise<Cup>} */
export const steer = (id, action, signal, body) =>
  json("POST", path("contest", "tournaments", id, action), signal, body);

/** @type {(wanted: Record<string, string>, signal: AbortSignal) => Promise<Blob>} */
export const gradebook = async (wanted, signal) =>
  new Blob([(await request("GET", withQuery("gradebook", wanted), signal)).body], { type: "text/csv" });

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
