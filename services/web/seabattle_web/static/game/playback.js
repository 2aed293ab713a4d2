// Where the viewer is in a game's history, which may still be growing.

import { preferences } from "../preferences.js";

export class Playback {
  #listeners = [];
  #owed = 0; // Moves that are due at this pace, and not yet shown.
  #revealed;

  // `haste` multiplies the viewer's pace.
  constructor(history, signal, { seq = 1, playing = true, haste = 1, revealed = null } = {}) {
    Object.assign(this, history, { playing, haste });
    this.seq = this.#within(seq);
    this.#revealed = revealed;
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      this.#pass(Math.min(now - last, 1000));
      last = now;
    }, 30);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  get ended() {
    return this.events[this.seq - 1].type === "game_finished";
  }

  get hasSecrets() {
    return Boolean(this.receipt) || this.events.some((event) => event.secret);
  }

  // Until the viewer says otherwise, fleets are shown once the end is reached.
  get revealed() {
    return this.hasSecrets && (this.#revealed ?? this.ended);
  }

  // What a new playback needs in order to go on from here.
  get move() {
    return { seq: this.seq, playing: this.playing, revealed: this.#revealed };
  }

  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  update(history) {
    this.#change(history);
  }

  reveal(revealed) {
    this.#revealed = revealed;
    this.#change({});
  }

  // Going to the newest move of a live game follows it from there.
  seek(seq) {
    this.#change({ seq: this.#within(seq), playing: seq >= this.events.length && !this.receipt });
  }

  toggle() {
    this.#change(this.ended ? { seq: 1, playing: true } : { playing: !this.playing });
  }

  #within(seq) {
    return Math.max(1, Math.min(seq, this.events.length));
  }

  #pass(ms) {
    if (!this.playing) return;
    this.#owed += (ms / 1000) * preferences.pace * this.haste;
    const steps = Math.min(Math.floor(this.#owed), this.events.length - this.seq);
    this.#owed = Math.min(this.#owed - steps, 1);
    if (steps || this.ended) this.#change({ seq: this.seq + steps });
  }

  #change(fields) {
    Object.assign(this, fields);
    this.playing &&= !this.ended;
    for (const listener of this.#listeners) listener();
  }
}
