// A bot that speaks to the arena's WebSocket, with none of seabattle's code. It plays every preset, badly.
//
//   npm install ws
//   SEABATTLE_BOT_URL=https://NAME:PASSWORD@HOST node examples/websocket_bot.mjs

import WebSocket from "ws";

/** @typedef {Record<string, any>} Json */
/** @typedef {{seq: number, rules: Json, fired: Set<string>}} Game */

const DUTCHMAN = [[0, 0], [1, 0], [1, 1], [2, 2], [3, 2], [4, 2], [5, 2], [6, 2]];
const SILENT_MS = 10_000;

/**
 * Units go along every other row of their zone, a cell apart.
 * @param {Json} rules
 */
function fleet(rules) {
  const units = [];
  for (const [zone, [left, top, right]] of Object.entries(rules.zones)) {
    let [x, y] = [left + 1, top];
    for (const { size, count, zone: home } of rules.fleet) {
      for (let made = 0; home === zone && made < count; made++) {
        if (x + size - 1 > right) [x, y] = [left + 1, y + 2];
        units.push(Array.from({ length: size }, (_, deck) => [x + deck, y]));
        x += size + 1;
      }
    }
  }
  return units;
}

/**
 * @param {Game} game
 * @param {string} want
 */
function move({ rules, fired }, want) {
  if (want === "place_fleet") return { units: rules.movable ? [DUTCHMAN] : fleet(rules) };
  if (want === "move_dutchman") return { by: [0, 0] };
  const board = Array.from({ length: rules.width * rules.height }, (_, n) => [n % rules.width, Math.floor(n / rules.width)]);
  const free = board.filter((cell) => !fired.has(String(cell)));
  const cells = [];
  while (cells.length < rules.shots && free.length) cells.push(...free.splice(Math.random() * free.length, 1));
  return want === "fire" ? { cell: cells[0] } : { cells };
}

/**
 * @param {Json} line
 * @param {Map<string, Game>} games
 * @returns {Json[]} The lines to send back.
 */
function replies(line, games) {
  if (line.type === "game_over") games.delete(line.game);
  if (line.type === "welcome" || line.type === "error") console.log(line);
  if (line.type !== "prompt") return [];
  const game = games.get(line.game) ?? { seq: 0, rules: {}, fired: new Set() };
  games.set(line.game, game);
  for (const event of line.events) {
    if (event.seq > game.seq + 1) return [{ type: "sync", game: line.game }];
    game.seq = Math.max(game.seq, event.seq); // An event may come twice.
    if (event.type === "game_started") game.rules = event.rules;
    if (event.seat === line.seat && ["shot_fired", "salvo_fired"].includes(event.type)) {
      for (const cell of event.cells ?? [event.cell]) game.fired.add(String(cell));
    }
  }
  return [{ type: line.want, game: line.game, turn: line.turn, ...move(game, line.want) }];
}

/** @param {string} url */
function play(url) {
  /** @type {Map<string, Game>} `hello` brings every open game again, with its whole history. */
  const games = new Map();
  const socket = new WebSocket(url);
  // A connection can die without closing, so we ping, and leave one that has gone silent.
  const silence = setTimeout(() => socket.terminate(), SILENT_MS);
  const pinging = setInterval(() => socket.readyState === WebSocket.OPEN && socket.ping(), 2000);
  let isFinal = false;
  socket.on("pong", () => silence.refresh());
  socket.on("open", () => socket.send(JSON.stringify({ type: "hello", capacity: 16 })));
  socket.on("message", (frame) => {
    const lines = String(frame).split("\n").flatMap((line) => replies(JSON.parse(line), games));
    if (lines.length) socket.send(lines.map((line) => JSON.stringify(line)).join("\n"));
  });
  socket.on("error", (error) => {
    console.error(error.message);
    isFinal = /response: 40[13]$/.test(error.message);
  });
  socket.on("close", (code) => {
    clearTimeout(silence);
    clearInterval(pinging);
    if (isFinal || code >= 4000) process.exit(1);
    setTimeout(play, 1000, url);
  });
}

play(`${process.env.SEABATTLE_BOT_URL?.replace("http", "ws").replace(/\/$/, "")}/api/play`);
