// The organiser's routes.

/** @import { Check, Contests } from "../contest/types.js" */
/** @import { Desk } from "../my-bot/types.js" */
/** @import { Options, Query } from "../requests.js" */
/** @import { Account, Act, ClassList, Cup, Forecast, How, Outcome, Person, Roster } from "./types.js" */
/** @import { Saved, SiteImport, StaffMember, TeamChange, Threshold, Usage, Verdict } from "./types.js" */

import { get } from "../api.js";
import { optionsOf } from "../contest/naming.js";
import { zoneName } from "../kit/moments.js";
import { laddersOf } from "../ladder/list.js";
import "../my-bot/phrases.js";
import { versionsOf } from "../my-bot/requests.js";
import { json, path, request, withQuery } from "../requests.js";
import { moment, say } from "../words.js";
import { inAddress } from "./chosen.js";

/** @typedef {{name: string, password: string | null}} Password Null for one who was registered already. */

/** @type {(parts: string[], query?: Query) => string} */
const contestUrl = (parts, query = {}) =>
  withQuery(path("contest", ...parts), [
    ["contest", inAddress("contest")],
    ...(Array.isArray(query) ? query : Object.entries(query)),
  ]);

/**
 * For a route that names its accounts or its tournament, and so needs no contest.
 * @type {(method: string, parts: string[], options?: Options) => Promise<any>}
 */
const named = (method, parts, options) => json(method, path("contest", ...parts), options);

/**
 * For a route of the chosen contest.
 * @type {(method: string, parts: string[], options?: Options) => Promise<any>}
 */
const contest = (method, parts, { query, ...options } = {}) => json(method, contestUrl(parts, query), options);

/** @type {(values: Record<string, string | null>) => Query} */
const filledIn = (values) => Object.entries(values).filter(([, value]) => value);

/** @type {(signal: AbortSignal) => Promise<Contests>} */
export const allContests = (signal) => get(path("contests"), null, signal);

/** @type {(signal: AbortSignal) => Promise<Usage>} */
export const usage = (signal) => json("GET", path("usage"), { signal });

/** @type {(form: object, query: {dry_run?: boolean, only_new?: boolean}) => Promise<Saved>} */
export const saveContest = (body, query) => json("PUT", path("contest"), { query, body });

/**
 * It rehearses a contest of this check alone, since the rest of her form may be half filled in.
 * @type {(check: Check) => Promise<Threshold>}
 */
export async function thresholdOf(check) {
  const form = { name: "luck-rehearsal", assignments: [{ name: "luck", checks: [check] }] };
  return (await saveContest(form, { dry_run: true })).thresholds[0];
}

/** @type {(name: string, signal: AbortSignal) => Promise<Act[]>} */
export const actsOf = async (name, signal) =>
  (await contest("GET", ["history"], { query: filledIn({ name }), signal })).acts;

/** @type {(assignment: string) => string} */
export const codeUrl = (assignment) => contestUrl(["code"], { assignment });

/** @type {(signal?: AbortSignal, which?: Record<string, string | null>) => Promise<ClassList>} */
export const classList = (signal, which = {}) => contest("GET", ["students"], { query: filledIn(which), signal });

/** @type {(file: Blob, columns: Record<string, string>) => Promise<Roster>} */
export const readRoster = (body, columns) => contest("POST", ["roster"], { query: filledIn(columns), body });

/** @type {(people: Person[], query: Query) => Promise<{passwords: Password[], problem: string | null}>} */
export const addStudents = (body, query) => contest("POST", ["students"], { query, body });

/** @type {(name: string, details: object) => Promise<unknown>} */
export const editStudent = (name, body) => named("PATCH", ["students", name], { body });

/** @type {(name: string) => Promise<string>} */
export const newPassword = async (name) => (await named("POST", ["students", name, "password"])).password;

/** @type {(name: string) => Promise<unknown>} */
export const removeStudent = (name) => named("DELETE", ["students", name]);

/** @type {(name: string) => Promise<unknown>} */
export const restoreStudent = (name) => named("POST", ["students", name, "restore"]);

/** @type {(name: string) => Promise<unknown>} */
export const eraseStudent = (name) => named("POST", ["erase"], { body: { names: [name] } });

/** @type {(name: string, assignment: string, at: number | null, how: How) => Promise<Outcome>} */
export const extend = (name, assignment, at, { dry_run, reason }) =>
  named("PUT", ["students", name, "deadline"], { query: { assignment, dry_run }, body: { at, reason } });

/**
 * A contest that has no zone yet is given the browser's.
 * @type {(desk: Desk, at: number | null, how: How) => Promise<Outcome>}
 */
export const setDeadline = ({ assignment, zone }, at, { dry_run, reason }) =>
  contest("PUT", ["deadline"], { query: { assignment, dry_run }, body: { at, reason, zone: zone ?? zoneName() } });

/** @type {(assignment: string, how: How) => Promise<Outcome>} */
export const closeHandIns = (assignment, { dry_run }) => contest("POST", ["close"], { query: { assignment, dry_run } });

/**
 * What it would be to undo a closing. Null if a new deadline is needed instead.
 * @type {(assignment: string) => Promise<Outcome | null>}
 */
export const rehearseOpening = (assignment) =>
  contest("POST", ["open"], { query: { assignment, dry_run: true } }).catch((error) =>
    error.code === "needs_deadline" ? null : Promise.reject(error),
  );

/** @type {(wanted: {team: string, members: string[], regrade: string[]}, how: How) => Promise<TeamChange>} */
export const joinTeam = (wanted, { dry_run, reason }) =>
  contest("POST", ["teams"], { query: { dry_run }, body: { ...wanted, reason } });

/** @type {(name: string, leaving: {team: string, regrade: string[]}, how: How) => Promise<TeamChange>} */
export const leaveTeam = (name, leaving, { dry_run, reason }) =>
  named("POST", ["students", name, "leave"], { query: { dry_run }, body: { ...leaving, reason } });

/**
 * @type {(route: string[], ruling: {assignment?: string | null, undo?: boolean, version?: string}, how: How) =>
 *   Promise<Verdict>}
 */
export const rule = (route, { assignment, ...ruling }, { dry_run, reason }) =>
  contest("POST", route, { query: { assignment, dry_run }, body: { ...ruling, reason } });

/** @type {(signal: AbortSignal) => Promise<Act[]>} */
export const standingRulings = (signal) => contest("GET", ["rulings"], { signal });

/** @type {(signal: AbortSignal) => Promise<StaffMember[]>} */
export const staffList = (signal) => contest("GET", ["staff"], { signal });

/** @type {(name: string) => Promise<StaffMember>} */
export const appoint = (name) => contest("POST", ["staff"], { body: { name } });

/** @type {(name: string) => Promise<StaffMember>} */
export const newStaffPassword = (name) => contest("POST", ["staff", "password"], { body: { name } });

/** @type {(name: string) => Promise<unknown>} */
export const dismiss = (name) => contest("POST", ["staff", "dismissal"], { body: { name } });

/** @type {(contest: string, signal?: AbortSignal) => Promise<string>} */
export const houseRules = async (name, signal) =>
  (await json("GET", path("contests", name, "house-rules"), { signal })).text;

/** @type {(text: string) => Promise<string>} */
export const saveHouseRules = async (text) => (await contest("PUT", ["house-rules"], { body: { text } })).text;

/** @type {(wanted: {places: number, approval: boolean}) => Promise<unknown>} */
export const renewLink = (body) => contest("PUT", ["sign-up"], { body });

export const revokeLink = () => contest("DELETE", ["sign-up"]);

/** @type {(names: string[], approved: boolean) => Promise<unknown>} */
export const decide = (names, approved) => contest("POST", ["applicants"], { body: { names, approved } });

/** @type {(signal: AbortSignal) => Promise<Account[]>} */
export const accountList = (signal) => contest("GET", ["accounts"], { signal });

/**
 * An account's accepted versions, as a menu's options.
 * @type {(account: string, signal: AbortSignal) => Promise<string[][]>}
 */
export const versionOptions = async (account, signal) =>
  (await versionsOf(account, signal)).versions
    .filter(({ status }) => status === "accepted")
    .map(({ number, at }) => [String(number), `${say("version.number", number)}, ${moment(at)}`]);

/** @type {(plan: object) => Promise<Forecast>} */
export const forecastOf = (body) => named("POST", ["forecast"], { body });

/** @type {(plan: object) => Promise<Cup>} */
export const startTournament = (body) => named("POST", ["tournaments"], { body });

/** @type {(id: string, action: string, body?: object) => Promise<Cup>} */
export const steer = (id, action, body) => named("POST", ["tournaments", id, action], { body });

/** @type {(wanted: Record<string, string | null>) => Promise<Blob>} */
export const gradebook = async (wanted) => (await request("GET", contestUrl(["gradebook"], filledIn(wanted)))).body;

/** @type {(wanted: Record<string, string | null>) => Promise<SiteImport>} */
export const siteImport = (wanted) => contest("GET", ["gradebook", "summary"], { query: filledIn(wanted) });

/**
 * The chosen contest's, newest first.
 * @type {(signal?: AbortSignal) => Promise<Cup[]>}
 */
export const tournaments = async (signal) => (await contest("GET", ["tournaments"], { signal })).tournaments;

/**
 * The chosen contest's, as a menu's options.
 * @type {(signal: AbortSignal) => Promise<string[][]>}
 */
export const ladderOptions = async (signal) => optionsOf(await laddersOf(inAddress("contest"), signal));
