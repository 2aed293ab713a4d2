// A game after some of its events. What comes from secrets is kept apart, in `units` and `voyage`.

export const keyOf = ([x, y]) => `${x},${y}`;

const newBoard = () => ({
  placed: false,
  shots: new Map(), // For each cell fired at: whether it hit, or its salvo's count.
  latest: [],
  wrecks: [],
  damage: 0,
  strikes: 0,
  usedMs: 0,
  spentMs: 0, // On rejected answers since the last accepted one.
  units: [],
  lostDecks: new Set(), // A Dutchman's, by their places in its outline.
  voyage: [],
});

export function kindOf(rules, [x, y], size) {
  return rules.fleet.find(({ zone, size: decks }) => {
    const [x0, y0, x1, y1] = rules.zones[zone];
    return decks === size && x0 <= x && x <= x1 && y0 <= y && y <= y1;
  });
}

// Where units may touch or move, nobody but the owner knows more of a wreck than its last cell.
function wreckAt(rules, board, last) {
  const cells = new Map([[keyOf(last), last]]);
  if (rules.touching !== "never" || rules.movable) return [last];
  for (const [x, y] of cells.values()) {
    for (const near of [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [x + dx, y + dy]))) {
      if (board.shots.get(keyOf(near))?.hit) cells.set(keyOf(near), near);
    }
  }
  return [...cells.values()];
}

function takeShot(state, { seat, cell, result, size }) {
  const { rules } = state.setup;
  const board = state.boards[1 - seat];
  const hit = result !== "miss";
  board.shots.set(keyOf(cell), { cell, hit });
  board.latest = [cell];
  board.damage += hit;
  if (result === "sunk") board.wrecks.push({ cells: wreckAt(rules, board, cell), of: kindOf(rules, cell, size) });
  if (hit && rules.movable) board.lostDecks.add(board.units[0]?.findIndex((deck) => keyOf(deck) === keyOf(cell)));
  state.shooter = hit && rules.again_on_hit ? seat : 1 - seat;
  state.moving = rules.movable && result === "hit" ? 1 - seat : null;
}

function takeSalvo(state, { seat, cells, hits }) {
  const board = state.boards[1 - seat];
  for (const cell of cells) board.shots.set(keyOf(cell), { cell, count: hits });
  board.latest = cells;
  board.damage += hits;
  state.shooter = 1 - seat;
}

function takeShift(state, { seat, secret }) {
  const board = state.boards[seat];
  state.moving = null;
  if (!secret?.by.some(Boolean) || !board.units.length) return;
  board.voyage.push(board.units[0]);
  board.units = [board.units[0].map(([x, y]) => [x + secret.by[0], y + secret.by[1]])];
}

function take(state, event) {
  const board = state.boards[event.seat];
  if (board) {
    const elapsed = event.elapsed_ms ?? 0;
    board.usedMs += board.placed ? elapsed : 0;
    board.spentMs = event.type === "command_rejected" ? board.spentMs + elapsed : 0;
  }
  switch (event.type) {
    case "fleet_placed":
      return Object.assign(board, { placed: true, units: event.secret?.units ?? [] });
    case "shot_fired":
      return takeShot(state, event);
    case "salvo_fired":
      return takeSalvo(state, event);
    case "dutchman_moved":
      return takeShift(state, event);
    case "command_rejected":
      return (board.strikes += 1);
    case "game_finished":
      // The answer that never came has no event of its own.
      for (const seat of [0, 1])
        state.boards[seat].usedMs += seat === event.winner ? 0 : ((event.causes?.[seat] ?? event).limit_ms ?? 0);
      return (state.outcome = event);
  }
}

export function stateAfter(events, seq) {
  const [setup] = events;
  const state = { setup, boards: [newBoard(), newBoard()], shooter: setup.first, moving: null, outcome: null };
  for (const event of events.slice(1, seq)) take(state, event);
  return state;
}

export function awaited({ boards, shooter, moving, outcome }, seat) {
  if (outcome) return null;
  if (!boards.every((board) => board.placed)) return boards[seat].placed ? null : "place";
  if (moving !== null) return moving === seat ? "move" : null;
  return shooter === seat ? "fire" : null;
}

export const clocksOf = (setup, seat) => (setup.guest_clocks?.seat === seat ? setup.guest_clocks : setup);

export function allowedMs({ setup, boards }, seat) {
  const [{ placed, spentMs, usedMs }, clocks] = [boards[seat], clocksOf(setup, seat)];
  if (!placed) return Math.max(2 * clocks.move_ms, 10000) - spentMs;
  return Math.min(clocks.move_ms - spentMs, (clocks.game_ms ?? Infinity) - usedMs);
}
