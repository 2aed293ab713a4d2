// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints is shown beside its move in the replay, and by `seabattle game log`.

function answer(prompt) {
  if (prompt.want === "fire") {
    // enemy[y][x] is "." not fired at, "o" miss, "x" hit or "#" sunk.
    const enemy = prompt.view.enemy;
    for (let y = 0; y < enemy.length; y++) {
      for (let x = 0; x < enemy[y].length; x++) {
        const sides = [enemy[y][x - 1], enemy[y][x + 1], enemy[y - 1]?.[x], enemy[y + 1]?.[x]];
        if (enemy[y][x] === "." && sides.includes("x")) {
          return { type: "fire", cell: [x, y] }; // Finish off a wounded ship.
        }
      }
    }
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
