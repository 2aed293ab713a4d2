// The WebSocket of one seat. It comes back by itself, unless the arena has told it not to.

/** @import { Line } from "./types.js" */

import { path } from "../api.js";

const FIRST_FINAL_CODE = 4000;
const TAKEN_OVER = 4001;
const RETRIES_MS = [200, 500, 1000, 2000];

export class Socket {
  /** @type {"connecting" | "open" | "lost" | "elsewhere" | "dismissed" | "closed"} */
  status = "connecting";
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #timer = 0;
  #address;
  #listener;

  /**
   * @param {string} challenge
   * @param {{changed: () => void, received: (lines: Line[]) => void}} listener
   */
  constructor(challenge, listener) {
    this.#address = new URL(`${path("play")}?${new URLSearchParams({ challenge })}`, location.href);
    this.#address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    this.#listener = listener;
    this.connect();
  }

  // Only the player may connect it again.
  get stopped() {
    return this.status === "elsewhere" || this.status === "dismissed";
  }

  connect() {
    this.#drop();
    const socket = (this.#socket = new WebSocket(this.#address));
    socket.onopen = () => this.#become("open");
    socket.onmessage = (/** @type {MessageEvent<string>} */ { data }) => {
      this.#failures = 0;
      const lines = data.split("\n").filter((line) => line.trim());
      this.#listener.received(lines.map((line) => JSON.parse(line)));
    };
    socket.onclose = ({ code }) => {
      if (code < FIRST_FINAL_CODE) this.retry();
      else this.#become(code === TAKEN_OVER ? "elsewhere" : "dismissed");
    };
  }

  retry() {
    this.#drop();
    const wait = RETRIES_MS[Math.min(this.#failures++, RETRIES_MS.length - 1)];
    this.#timer = window.setTimeout(() => this.connect(), wait);
    this.#become("lost");
  }

  /** @param {object} line It is dropped if there is no connection. */
  send(line) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(line));
  }

  close() {
    this.#drop();
    this.status = "closed";
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /** @param {Socket["status"]} status */
  #become(status) {
    this.status = status;
    this.#listener.changed();
  }
}
