// Each preset's rules in a few lines, in English and in Russian.

const APART = [
  "Ships are straight, and may not touch even at a corner.",
  "Корабли прямые и не касаются друг друга даже углами.",
];
const AGAIN = [
  "A hit earns another shot. Sink the whole fleet to win.",
  "Попал — стреляешь ещё. Побеждает тот, кто потопит весь флот.",
];
const NINE = [
  "Nine ships: one of 4 decks, two of 3, two of 2 and four of 1.",
  "Девять кораблей: один в 4 палубы, два в 3, два в 2 и четыре в одну.",
];

/** @type {(...lines: string[][]) => string[]} */
const brief = (...lines) => [0, 1].map((language) => lines.map((line) => line[language]).join("\n"));

export const BRIEFS = {
  "brief.traditional": brief(NINE, APART, AGAIN),
  "brief.salvo": brief(
    NINE,
    APART,
    [
      "Name five cells at once. You learn only how many of them hit.",
      "За ход называют сразу пять клеток. В ответ узнают только число попаданий.",
    ],
    [
      "The game ends with the round in which a fleet is sunk. More hits win; if they are level, whoever led last.",
      "Партия кончается в том круге, где потоплен флот. Побеждает тот, у кого больше попаданий, а при равенстве — кто вёл последним.",
    ],
  ),
  "brief.land-and-sea": brief(
    [
      "The left half is sea, with nine straight ships. The right half is land.",
      "Левая половина — море, в нём девять прямых кораблей. Правая — суша.",
    ],
    [
      "On land are four tanks of one cell, and four planes: any four cells joined by their sides.",
      "На суше четыре танка по одной клетке и четыре самолёта: любые четыре клетки, соединённые сторонами.",
    ],
    ["Nothing may touch, even at a corner or across the shore.", "Касаться нельзя даже углами и даже через берег."],
    [
      "A hit earns another shot. Destroy all 17 to win.",
      "Попал — стреляешь ещё. Для победы нужно уничтожить все 17 целей.",
    ],
  ),
  "brief.single-cell": brief(
    [
      "Ten ships of one deck, which may not touch even at a corner.",
      "Десять однопалубных кораблей, которые не касаются даже углами.",
    ],
    AGAIN,
  ),
  "brief.flying-dutchman": brief(
    [
      "Draw one ship of eight cells, joined by sides or corners. It must run across, down and diagonally.",
      "Нарисуйте один корабль из восьми клеток, соединённых сторонами или углами. Он должен идти и по горизонтали, и по вертикали, и по диагонали.",
    ],
    [
      "When hit, it loses that deck and may move in secret, without turning. Its whole decks need cells never fired at.",
      "При попадании он теряет палубу и может тайно переместиться, не поворачиваясь. Целые палубы встают только туда, куда не стреляли.",
    ],
    [
      "Shots alternate, and the eighth hit wins. It is a long game.",
      "Стреляют по очереди, побеждает восьмое попадание. Партия долгая.",
    ],
  ),
  "brief.russian": brief(
    [
      "Ten ships: one of 4 decks, two of 3, three of 2 and four of 1.",
      "Десять кораблей: один в 4 палубы, два в 3, три в 2 и четыре в одну.",
    ],
    APART,
    AGAIN,
  ),
  "brief.hasbro": brief(
    [
      "Five straight ships, of 5, 4, 3, 3 and 2 decks. They may touch.",
      "Пять прямых кораблей: в 5, 4, 3, 3 и 2 палубы. Они могут касаться.",
    ],
    [
      "Shots alternate, hit or miss. Sink the whole fleet to win.",
      "Стреляют по очереди, даже после попадания. Побеждает тот, кто потопит весь флот.",
    ],
  ),
};
