// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.

const COMPASS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

class Radar {
  constructor(rows) {
    this.rows = rows;
    this.cells = rows.flatMap((row, y) => [...row].map((_, x) => [x, y]));
  }

  at([x, y]) {
    return this.rows[y]?.[x];
  }

  // Unfired, and not touching anything that we sank.
  isOpen([x, y]) {
    if (this.at([x, y]) !== ".") return false;
    return !this.rows
      .slice(Math.max(0, y - 1), y + 2)
      .some((row) => row.slice(Math.max(0, x - 1), x + 2).includes("#"));
  }

  // How many steps we can take from a cell while the test holds.
  walk([x, y], [dx, dy], test) {
    const next = [x + dx, y + dy];
    return test(next) ? 1 + this.walk(next, [dx, dy], test) : 0;
  }

  rate(cell) {
    const { north, east, south, west } = COMPASS;
    const streak = (dir) => this.walk(cell, dir, (c) => this.at(c) === "x");
    const space = (dir) => Math.min(3, this.walk(cell, dir, (c) => this.isOpen(c))) + 1;
    const longest = Math.max(...Object.values(COMPASS).map(streak));
    // Multiplying prefers the middle of a gap to its end.
    return longest * 100 + space(north) * space(south) + space(east) * space(west);
  }

  bestShot() {
    const ranked = this.cells
      .filter((cell) => this.isOpen(cell))
      .map((cell) => ({ cell, rating: this.rate(cell) }))
      .sort((a, b) => b.rating - a.rating);
    return ranked[0]?.cell;
  }
}

function answer(prompt) {
  if (prompt.want === "fire") {
    // enemy[y][x] is "." not fired at, "o" miss, "x" hit or "#" sunk.
    const cell = new Radar(prompt.view.enemy).bestShot();
    if (cell) return { type: "fire", cell };
  }
  return prompt.suggestion; // A random legal command, whatever is asked for.
}

// One process plays this many games, which is many times faster. Their prompts come mixed, so keep
// anything that you remember under prompt.game.
console.log(JSON.stringify({ type: "hello", games_at_once: 128 }));

let unread = "";
process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (unread + text).split("\n");
  unread = lines.pop();
  for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
    if (message.type === "prompt") console.log(JSON.stringify({ ...answer(message), game: message.game }));
  }
});
