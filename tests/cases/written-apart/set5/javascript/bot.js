// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.

// RAFFLE BOT!! every square gets tickets and then we pull one out of the hat
const TICKETS = [
  "1213223121",
  "2141551412",
  "1627227261",
  "3171991713",
  "2529339252",
  "2529339252",
  "3171991713",
  "1627227261",
  "2141551412",
  "1213223121",
];

const touching = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) === 1;
const inLine = (a, b) => a.x === b.x || a.y === b.y;

function raffle(people) {
  const hat = [];
  people.forEach((p) => {
    const n = Number(TICKETS[p.y % 10][p.x % 10]);
    hat.push(...Array(n * n).fill(p)); // squared so the good ones win more
  });
  return hat[Math.floor(Math.random() * hat.length)];
}

function answer(prompt) {
  if (prompt.want === "fire") {
    // enemy[y][x] is "." not fired at, "o" miss, "x" hit or "#" sunk.
    const enemy = prompt.view.enemy;
    const all = enemy.flatMap((row, y) => [...row].map((what, x) => ({ x, y, what })));
    const dead = all.filter((s) => s.what === "#");
    const ouch = all.filter((s) => s.what === "x");

    let people = all.filter((s) => s.what === "." && !dead.some((d) => touching(s, d)));
    if (ouch.length) {
      people = people.filter((s) => ouch.some((o) => touching(s, o)) && ouch.every((o) => inLine(s, o)));
    }
    // console.log(people.length + " in the raffle");
    const winner = raffle(people);
    if (winner) return { type: "fire", cell: [winner.x, winner.y] };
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
