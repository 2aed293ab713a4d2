// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.

const pick = (list) => list[Math.floor(Math.random() * list.length)];

// Turn the rows into one flat list, so that filter and friends work on it.
const toSquares = (rows) => rows.flatMap((row, y) => [...row].map((state, x) => ({ x, y, state })));

const touches = (a, b) => Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
const steps = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

function finishShip(open, damaged) {
  let around = open.filter((sq) => damaged.some((d) => steps(sq, d) === 1));
  if (damaged.length >= 2) {
    // two hits tell us which way the ship lies
    const axis = damaged[0].x === damaged[1].x ? "x" : "y";
    around = around.filter((sq) => sq[axis] === damaged[0][axis]);
  }
  return pick(around);
}

function searchShip(open) {
  // Use whichever colour of the chessboard has fewer squares left to check.
  const colours = [0, 1]
    .map((colour) => open.filter(({ x, y }) => (x + y) % 2 === colour))
    .filter((group) => group.length > 0)
    .sort((a, b) => a.length - b.length);
  if (colours.length === 0) return undefined;

  // Of those, prefer squares with lots of open water next to them.
  const rated = colours[0].map((sq) => ({
    ...sq,
    room: open.filter((other) => steps(sq, other) === 1).length,
  }));
  const most = Math.max(...rated.map((sq) => sq.room));
  return pick(rated.filter((sq) => sq.room === most));
}

function chooseShot(rows) {
  const squares = toSquares(rows);
  const withState = (state) => squares.filter((sq) => sq.state === state);
  const sunk = withState("#");
  const open = withState(".").filter((sq) => !sunk.some((s) => touches(sq, s)));
  return finishShip(open, withState("x")) ?? searchShip(open);
}

function answer(prompt) {
  if (prompt.want === "fire") {
    // enemy[y][x] is "." not fired at, "o" miss, "x" hit or "#" sunk.
    const shot = chooseShot(prompt.view.enemy);
    if (shot) return { type: "fire", cell: [shot.x, shot.y] };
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
