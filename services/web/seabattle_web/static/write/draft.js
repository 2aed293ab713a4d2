// A draft as this tab has it: the arena's files, with her unsaved edits over them.
//
// Each edit names the revision that it began from, so the arena refuses one that would overwrite somebody else's.
// It is then merged with theirs and sent again. If both changed the same lines, it is held until she chooses.

/** @import { Change, DraftFile, Edit, Origin, Stored } from "./types.js" */

import { POLL_MS } from "../api.js";
import { Unsaved, openDrafts } from "../kit/unsaved.js";
import { Refusal, orRefusal } from "../requests.js";
import { say } from "../words.js";
import { merged } from "./merging.js";
import "./phrases.js";
import { changeDraft, draftOf, replaceDraft } from "./requests.js";

/** @typedef {{path: string, edit: Edit, theirs?: DraftFile}} Conflict There is no `theirs` if it was deleted. */

// Edits go when she pauses, and while she does not, with each look for others' changes.
const PAUSE_MS = 600;
const MOST_UNANSWERED = 3;

/** @type {(error: unknown) => boolean} */
export const isStale = (error) => error instanceof Refusal && error.code === "draft_changed";

/** @type {(refusal: Refusal) => boolean} */
export const isPassing = ({ status }) => status >= 500 || status === 429;

export class Draft {
  revision = 0;
  /** @type {Map<string, DraftFile>} */
  files = new Map();
  /** Why the last exchange with the arena failed. @type {Refusal | null} */
  problem = null;
  /** When files were last replaced or deleted, which can be undone. @type {number | null} */
  earlierAt = null;
  /**
   * What others did last, until she has seen it, and whether the arena has kept the draft from before that.
   * @type {{changed: DraftFile[], deleted: string[], isKept: boolean} | null}
   */
  news = null;

  #onChange = () => {};
  #edits;
  #unsaved;
  /** Her edits as they stand were refused, so sending them again is of no use. */
  #isRefused = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #timer = 0;

  /**
   * @param {string} bot
   * @param {string} person Whoever is signed in.
   * @param {Stored} stored
   */
  constructor(bot, person, stored) {
    this.bot = bot;
    this.person = person;
    this.#unsaved = new Unsaved(bot, person);
    this.#edits = this.#unsaved.recover();
    this.#take(stored);
    this.news = null;
  }

  get paths() {
    return [...new Set([...this.files.keys(), ...this.#edits.keys()])].sort();
  }

  get isSaved() {
    return this.#edits.size === 0;
  }

  /** Whether closing the page would lose her edits. */
  get isAtRisk() {
    return !this.#unsaved.isKept;
  }

  /** @returns {Conflict[]} */
  get conflicts() {
    const all = [...this.#edits].map(([path, edit]) => ({ path, edit, theirs: this.files.get(path) }));
    return all.filter(({ path, edit }) => edit.base !== this.#revisionOf(path));
  }

  /** @type {(path: string) => string | null} */
  text = (path) => (this.#edits.get(path) ?? this.files.get(path))?.text ?? null;

  /** @type {(path: string) => number} */
  #revisionOf = (path) => this.files.get(path)?.revision ?? 0;

  /** @type {(path: string, text: string) => void} */
  edit(path, text) {
    const begun = this.#edits.get(path) ?? { base: this.#revisionOf(path), before: this.text(path) ?? "", sent: [] };
    this.#edits.set(path, { ...begun, text });
    this.#isRefused = false;
    this.#changed();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.sync(), PAUSE_MS);
  }

  /**
   * Ends a conflict with the text that she chose. Null leaves the file as the others left it.
   * @type {(path: string, text: string | null) => Promise<void>}
   */
  settle(path, text) {
    this.#edits.delete(path);
    if (text !== null) this.edit(path, text);
    this.#changed();
    return this.sync();
  }

  dismissNews() {
    this.news = null;
    this.#changed();
  }

  /**
   * Keeps it in step with the arena, until the function that this gives is called.
   * @param {() => void} onChange
   */
  follow(onChange) {
    this.#onChange = onChange;
    openDrafts.add(this);
    const left = new AbortController();
    const look = async () => {
      if (!document.hidden || !this.isSaved) await this.sync();
      setTimeout(() => left.signal.aborted || look(), POLL_MS);
    };
    look();
    // A page that is hidden may be closed without another word.
    document.addEventListener("visibilitychange", () => this.sync(), left);
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault(), left);
    return () => {
      left.abort();
      openDrafts.delete(this);
      clearTimeout(this.#timer);
      this.#onChange = () => {};
      if (!this.isSaved) this.sync();
    };
  }

  /** Sends her edits and fetches others'. A failure is left in `problem`. */
  sync() {
    return this.#inTurn(async () => {
      const problem = await this.#exchange().catch(orRefusal);
      if (problem || !this.#isRefused) this.problem = problem ?? null;
    });
  }

  /** Gives the revision that holds all that she has typed, or refuses. */
  async saved() {
    this.#isRefused = false;
    if (!this.isSaved) await this.sync();
    if (this.conflicts.length > 0) throw new Refusal(say("conflict.first", this.conflicts[0].path));
    if (this.problem && !this.isSaved) throw this.problem;
    return this.revision;
  }

  // These go to the arena at once, so that a refusal comes while she is still asking.

  /** @type {(path: string) => Promise<void>} */
  add = (path) => this.#act(() => [{ path, text: "", base: 0 }]);

  /** @type {(path: string, to: string) => Promise<void>} */
  rename = (path, to) =>
    this.#act(() => [
      { path, text: null, base: this.#edits.get(path)?.base ?? this.#revisionOf(path) },
      { path: to, text: this.text(path), base: 0 },
    ]);

  /**
   * Gives the function that deletes a file, unless others have changed it by then.
   * @type {(path: string) => () => Promise<void>}
   */
  deleting(path) {
    const [seen, base] = [this.text(path), this.#revisionOf(path)];
    const baseNow = () => (seen === this.text(path) ? this.#revisionOf(path) : base); // Her own save may be under way.
    return () => this.#act(() => [{ path, text: null, base: baseNow() }]);
  }

  /** @type {(origin: Origin, base: number) => Promise<void>} `base` is the revision that she agreed to lose. */
  replace = (origin, base) =>
    this.#inTurn(async () => {
      const stored = await replaceDraft(this.bot, base, origin);
      this.#edits.clear();
      this.#take(stored);
      this.news = null;
    });

  /** @type {(changesNow: () => Change[]) => Promise<void>} */
  #act(changesNow) {
    return this.#inTurn(async () => {
      const changes = changesNow();
      const stored = await changeDraft(this.bot, changes);
      for (const { path } of changes) this.#edits.delete(path);
      this.#take(stored, changes);
    });
  }

  /**
   * One request at a time, so that no answer overtakes another.
   * @type {(step: () => Promise<void>) => Promise<void>}
   */
  #inTurn(step) {
    const done = this.#queue.then(step).finally(() => this.#onChange());
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @returns {Promise<void>} */
  async #exchange() {
    const ready = [...this.#edits].filter(([path, { base }]) => base === this.#revisionOf(path));
    if (ready.length === 0 || this.#isRefused) return this.#fetch();
    for (const [, edit] of ready) edit.sent = [...new Set([edit.text, ...edit.sent])].slice(0, MOST_UNANSWERED);
    this.#unsaved.keep(this.#edits);
    const [changes, known] = [ready.map(([path, { text, base }]) => ({ path, text, base })), this.revision];
    const answer = await changeDraft(this.bot, changes).catch(orRefusal);
    if (!(answer instanceof Refusal)) return this.#take(answer, changes);
    if (isStale(answer)) await this.#fetch();
    if (this.revision !== known) return this.#exchange();
    this.#isRefused = !isPassing(answer) && changes.every(({ path, text }) => text === this.text(path));
    throw answer;
  }

  async #fetch() {
    this.#take(await draftOf(this.bot, this.revision));
  }

  /** @type {(stored: Stored, own?: Change[]) => void} */
  #take({ revision, files, earlier_at: earlierAt }, own = []) {
    if (!files) return;
    const [before, now] = [this.files, new Map(files.map((file) => [file.path, file]))];
    const isOwn = (/** @type {string} */ path, /** @type {string | null} */ text) =>
      own.some((change) => change.path === path && change.text === text) ||
      this.#edits.get(path)?.sent.some((one) => one === text);
    const differs = (/** @type {DraftFile} */ { path, text, size }) =>
      before.get(path)?.text !== text || before.get(path)?.size !== size;
    const changed = files.filter((file) => differs(file) && !isOwn(file.path, file.text));
    const deleted = [...before.keys()].filter((path) => !now.has(path) && !isOwn(path, null));
    if (changed.length + deleted.length > 0) this.news = { changed, deleted, isKept: earlierAt !== this.earlierAt };
    this.earlierAt = earlierAt;
    [this.revision, this.files, this.#isRefused] = [revision, now, false];
    for (const [path, edit] of this.#edits) this.#rebase(path, edit);
    this.#unsaved.keep(this.#edits);
  }

  /**
   * Moves an edit on to the arena's revision of its file, unless that makes a conflict.
   * @type {(path: string, edit: Edit) => void}
   */
  #rebase(path, edit) {
    const { text: stored, revision } = this.files.get(path) ?? { text: null, revision: 0 };
    if (stored === edit.text) this.#edits.delete(path);
    if (stored === edit.text || stored === null || revision === edit.base) return;
    const { text, overlaps } = edit.sent.includes(stored)
      ? { text: edit.text, overlaps: [] }
      : merged(edit.before, edit.text, stored);
    if (text === stored) this.#edits.delete(path);
    else if (overlaps.length === 0) this.#edits.set(path, { text, base: revision, before: stored, sent: [] });
  }

  #changed() {
    this.#unsaved.keep(this.#edits);
    this.#onChange();
  }
}

/**
 * Saves what an earlier page or another tab has left in this browser, or refuses.
 * @type {(bot: string, person: string) => Promise<number>}
 */
export const saveLeftEdits = async (bot, person) => new Draft(bot, person, await draftOf(bot)).saved();
