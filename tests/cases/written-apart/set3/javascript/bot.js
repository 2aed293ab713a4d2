// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.

const IT = 150;
let sd = 1;
const rn = (n) => (sd = (sd * 48271) % 2147483647) % n;

// monte carlo
function sim(s, todo, acc) {
  const u = Uint8Array.from(s, (c) => +(c == "o" || c == "#"));
  const ban = (p) => {
    for (const d of [0, 1, 10, 11, 12]) u[p + d] = u[p - d] = 1;
  };
  s.forEach((c, p) => c == "#" && ban(p));
  for (let it = IT, z = u.slice(); it--; u.set(z)) {
    for (const l of todo) {
      for (let t = 25; t--; ) {
        const p = rn(110), d = rn(2) ? 11 : 1;
        let i = 0;
        while (i < l && u[p + i * d] === 0) i++;
        if (i < l) continue;
        while (i--) ban(p + i * d), (acc[p + i * d] += l);
        break;
      }
    }
  }
}

function answer(prompt) {
  if (prompt.want === "fire" && prompt.view.enemy.length == 10) {
    const s = [...prompt.view.enemy.join("o")];
    sd = ((prompt.seed + s.filter((c) => c == ".").length) % 2147483646) + 1;
    const todo = [4, 3, 3, 2, 2, 1, 1, 1, 1];
    for (const v of prompt.view.sunk) if (todo.includes(v)) todo.splice(todo.indexOf(v), 1);
    const acc = new Int32Array(110);
    sim(s, todo, acc);
    const a = s.indexOf("x"), b = s.lastIndexOf("x");
    let q = [...s.keys()];
    if (~a) q = (a == b ? [1, 11] : [b - a < 11 ? 1 : 11]).flatMap((d) => [a - d, b + d]);
    q = q.filter((p) => s[p] == ".").sort((i, j) => acc[j] - acc[i]);
    if (q.length) return { type: "fire", cell: [q[0] % 11, (q[0] / 11) | 0] };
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
