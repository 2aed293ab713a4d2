// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.

// which diagonal stripes to shoot first (every 4th finds the big ship)
const stripeOrder = [3, 1, 0, 2];

function crossOut(map, x, y) {
  if (map[y] != undefined && map[y][x] == ".") {
    map[y][x] = "-";
  }
}

function answer(prompt) {
  if (prompt.want === "fire") {
    // enemy[y][x] is "." not fired at, "o" miss, "x" hit or "#" sunk.
    const enemy = prompt.view.enemy;
    let myMap = [];
    for (let i = 0; i < enemy.length; i++) {
      myMap.push(enemy[i].split(""));
    }

    // cross out squares like you do on paper
    for (let i = 0; i < myMap.length; i++) {
      for (let j = 0; j < myMap[i].length; j++) {
        if (myMap[i][j] == "x" || myMap[i][j] == "#") {
          crossOut(myMap, j - 1, i - 1);
          crossOut(myMap, j + 1, i - 1);
          crossOut(myMap, j - 1, i + 1);
          crossOut(myMap, j + 1, i + 1);
        }
        if (myMap[i][j] == "#") {
          crossOut(myMap, j, i - 1);
          crossOut(myMap, j, i + 1);
          crossOut(myMap, j - 1, i);
          crossOut(myMap, j + 1, i);
        }
      }
    }

    for (let y = 0; y < enemy.length; y++) {
      for (let x = 0; x < enemy[y].length; x++) {
        const sides = [enemy[y][x - 1], enemy[y][x + 1], enemy[y - 1]?.[x], enemy[y + 1]?.[x]];
        if (myMap[y][x] === "." && sides.includes("x")) {
          return { type: "fire", cell: [x, y] }; // Finish off a wounded ship.
        }
      }
    }

    var choices = [];
    var stage = 0;
    while (choices.length == 0 && stage < 4) {
      for (let i = 0; i < myMap.length; i++) {
        for (let j = 0; j < myMap[i].length; j++) {
          if (myMap[i][j] == "." && (i + j) % 4 == stripeOrder[stage]) {
            choices.push([j, i]);
          }
        }
      }
      stage++;
    }
    if (choices.length > 0) {
      let pick = Math.floor(Math.random() * choices.length);
      return { type: "fire", cell: choices[pick] };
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
