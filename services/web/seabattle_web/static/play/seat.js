// The player's seat in a game: its events, the open prompt, and an answer that is on its way.

/** @import { Answer, ErrorLine, GameEvent, Line, News, Prompt, State, Want } from "./types.js" */

import { serverNow } from "../api.js";
import { allowedMs, awaited, stateAfter } from "../game/state.js";
import { Socket } from "./socket.js";

// How long the arena may be silent before it is asked again: when it owes us something, and when the rival does.
const OWED_MS = 2500;
const IDLE_MS = 30_000;
// A `sync` is always answered, so a longer silence after one is a connection that died unnoticed.
const DEAD_MS = 10_000;
const OUT_OF_STEP = ["unknown_game", "not_your_turn", "too_late"];

export class Seat {
  number = 0;
  /** @type {GameEvent[]} */
  events = [];
  /** @type {State | null} */
  state = null;
  /** @type {Answer | null} It is sent again until the arena shows that it has come. */
  answer = null;
  /** @type {ErrorLine | null} Why the last answer was not taken. */
  refusal = null;
  /** @type {{turn: number, want: Want, seq: number, deadline: number} | null} */
  #prompt = null;
  #resigning = false;
  #newestSeq = 0;
  #quietSince = performance.now();
  /** @type {number | null} */
  #unansweredSince = null;
  #game;
  #changed;

  /**
   * @param {string} challenge
   * @param {string} game
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(challenge, game, signal, changed) {
    this.#game = game;
    this.#changed = changed;
    this.socket = new Socket(challenge, {
      changed: () => {
        this.#unansweredSince = null;
        this.#catchUp();
        changed();
      },
      received: (lines) => this.#receive(lines),
    });
    const timer = setInterval(() => this.#watch(), 500);
    document.addEventListener("visibilitychange", () => document.hidden || this.#catchUp(), { signal });
    addEventListener("online", () => this.#catchUp(), { signal });
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.socket.close();
    });
  }

  // What the player may answer now.
  get want() {
    return this.answer || this.socket.stopped ? null : (this.#open?.want ?? null);
  }

  get msLeft() {
    return this.#open && Math.max(0, this.#open.deadline - Date.now());
  }

  // Only the referee has the rival's clock, so this is worked out from the event that gave the rival its turn.
  get rivalsMsLeft() {
    const [state, rival] = [this.state, 1 - this.number];
    const awaits = state && awaited(state, rival);
    if (!awaits) return null;
    const since = this.events[awaits === "place" ? 0 : this.events.length - 1].at;
    return Math.max(0, allowedMs(state, rival) - Math.max(0, serverNow() - since));
  }

  get #behind() {
    return this.#newestSeq > this.events.length;
  }

  get #open() {
    const prompt = this.#prompt;
    if (!prompt || !this.state || this.#behind || !awaited(this.state, this.number)) return null;
    return this.#isAnswered(prompt) ? null : prompt;
  }

  /** @param {Answer} answer */
  send(answer) {
    if (answer.type !== this.want) return;
    this.answer = answer;
    this.refusal = null;
    this.#deliver();
    this.#changed();
  }

  resign() {
    this.#resigning = true;
    this.#deliver();
  }

  /** @param {{seq: number}} prompt */
  #isAnswered({ seq }) {
    return this.events.slice(seq).some((event) => event.seat === this.number || event.type === "game_finished");
  }

  #deliver() {
    this.#quietSince = performance.now();
    if (this.#resigning) this.socket.send({ type: "resign", game: this.#game });
    else if (this.answer) this.socket.send({ ...this.answer, game: this.#game, turn: this.#prompt?.turn });
  }

  #catchUp() {
    if (this.socket.status !== "open") return;
    this.#unansweredSince ??= performance.now();
    this.socket.send({ type: "sync", game: this.#game });
    this.#deliver();
  }

  #watch() {
    if (this.socket.status !== "open") return;
    const now = performance.now();
    const unprompted = !this.state || this.state.outcome || (awaited(this.state, this.number) && !this.#open);
    const owed = this.answer || this.#resigning || this.#behind || unprompted;
    if (now - (this.#unansweredSince ?? now) > DEAD_MS) this.socket.retry();
    else if (now - this.#quietSince > (owed ? OWED_MS : IDLE_MS)) this.#catchUp();
  }

  /** @param {Line[]} lines */
  #receive(lines) {
    const wasBehind = this.#behind;
    this.#quietSince = performance.now();
    this.#unansweredSince = null;
    for (const line of lines) {
      if (line.type === "error") this.#takeError(line);
      else if (line.events && line.game === this.#game) this.#takeNews(line);
      if (line.type === "prompt") this.#takePrompt(line);
      if (line.type === "game_over" && !this.#behind) this.socket.close();
    }
    if (this.#prompt && this.#isAnswered(this.#prompt)) this.answer = null;
    if (this.#behind && !wasBehind) this.#catchUp();
    this.#changed();
  }

  /** @param {News} news */
  #takeNews({ seat, events, revealed }) {
    this.number = seat;
    for (const event of [...events, ...(revealed ?? [])]) {
      if (event.seq === this.events.length + 1) this.events.push(event);
      else if (event.secret && event.seq <= this.events.length) this.events[event.seq - 1] = event;
    }
    this.#newestSeq = Math.max(this.#newestSeq, events.at(-1)?.seq ?? 0);
    if (this.events.length) this.state = /** @type {State} */ (stateAfter(this.events, this.events.length));
  }

  /** @param {Prompt} prompt */
  #takePrompt({ turn, want, time_ms, events }) {
    const deadline = Date.now() + time_ms;
    if (turn === this.#prompt?.turn) this.#prompt.deadline = deadline;
    if (this.#prompt && turn <= this.#prompt.turn) return;
    this.#prompt = { turn, want, deadline, seq: events.at(-1)?.seq ?? this.events.length };
    this.answer = this.refusal = null;
  }

  /** @param {ErrorLine} error */
  #takeError(error) {
    // Then the answer stays, and the next `sync` settles what became of it.
    if (OUT_OF_STEP.includes(error.code) || !this.answer || error.turn !== this.#prompt?.turn) return;
    this.answer = null;
    this.refusal = error;
  }
}
