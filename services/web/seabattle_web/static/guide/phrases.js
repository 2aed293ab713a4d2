// The guide's text. A line is a paragraph, and what stands in backticks is code.

import { BRIEFS } from "../play/briefs.js";
import { addPhrases } from "../words.js";

addPhrases(BRIEFS);
addPhrases({
  "guide.title": ["Your first bot", "Ваш первый бот"],
  "guide.intro": [
    "A bot is a program that plays Sea Battle for you. The starter in the editor already plays, but badly. " +
      "Three steps make it level with `hunter`, the built-in bot that plays like a careful person.",
    "Бот — это программа, которая играет за вас в морской бой. Заготовка в редакторе уже играет, но слабо. " +
      "За три шага она догонит `hunter` — встроенного бота, который играет как внимательный человек.",
  ],
  "guide.write": ["Open the editor", "Открыть редактор"],

  "guide.rules": ["The rules", "Правила"],
  "guide.rulesAre": [
    "In the traditional game each player hides a fleet on a board of 10 by 10 cells. They take turns to fire " +
      "at the other's board, and hear “miss”, “hit” or “sunk”. A ship's cells are called decks.",
    "В традиционном варианте каждый прячет флот на поле 10 на 10. Затем соперники по очереди стреляют по " +
      "чужому полю и слышат в ответ «мимо», «ранил» или «убил». Клетки корабля называют палубами.",
  ],
  "guide.losing": [
    "A bot also loses if it crashes, thinks too long, or makes three illegal moves, such as a second shot at a cell.",
    "Бот проигрывает и тогда, когда падает с ошибкой, слишком долго думает или трижды нарушает правила — " +
      "например, стреляет в ту же клетку ещё раз.",
  ],
  "guide.variants": ["The other four variants", "Ещё четыре варианта игры"],

  "guide.view": ["What your bot sees", "Что видит бот"],
  "guide.viewIs": [
    "For each shot the arena calls your `fire(self, view)`, which returns a cell as `(x, y)`. `x` is the column and " +
      "`y` the row, from 0, so `(0, 0)` is the top left corner. Your fleet is placed for you, at random.\n" +
      "`view` holds all that you know of the game:",
    "Перед каждым выстрелом арена вызывает ваш метод `fire(self, view)`, а он возвращает клетку `(x, y)`. " +
      "Здесь `x` — столбец, `y` — строка, счёт с нуля: `(0, 0)` — левый верхний угол. " +
      "Корабли за вас расставят случайно.\nВо `view` лежит всё, что вы знаете о партии:",
  ],
  "guide.enemy": [
    "The mark on the rival's board: `.` not fired at, `o` miss, `x` hit, `#` sunk. The row comes first.",
    "Отметка на поле соперника: `.` — не стреляли, `o` — мимо, `x` — ранен, `#` — убит. Сначала идёт строка.",
  ],
  "guide.unfired": ["The cells that you may fire at.", "Клетки, по которым можно стрелять."],
  "guide.hits": ["Your hits on ships that are still afloat.", "Попадания в корабли, которые ещё на плаву."],
  "guide.neighbours": [
    "The unfired cells beside a cell. With `corners=True`, the diagonal ones too.",
    "Соседние клетки, по которым ещё не стреляли. С `corners=True` — и по диагонали тоже.",
  ],
  "guide.can_fire": [
    "Whether the cell is on the board and has not been fired at.",
    "Истина, если клетка есть на поле и по ней ещё не стреляли.",
  ],
  "guide.afloat": ["The sizes of the ships that are left.", "Размеры оставшихся кораблей."],
  "guide.ruleset": ["The board's `width` and `height`, and the other rules.", "Размеры поля, `width` и `height`, и прочие правила."],
  "guide.print": [
    "What you `print` appears beside that move in the replay. Take random numbers from `self.random`, and the " +
      "same seed will give the same game.",
    "Всё, что выводит `print`, видно в повторе партии рядом с этим ходом. Случайные числа берите из " +
      "`self.random`: тогда с тем же зерном партия повторится в точности.",
  ],

  "guide.step1": ["Step 1. Leave wrecks alone", "Шаг 1. Не стреляйте вокруг убитых"],
  "guide.why1": [
    "The starter finishes off a ship that it has hit, and otherwise fires anywhere. But ships never touch, so the " +
      "cells around a sunk one are empty, and each shot there is wasted. `open_cells` leaves them out.",
    "Заготовка добивает раненый корабль, а в остальное время стреляет куда попало. Но корабли не касаются друг " +
      "друга, значит, вокруг убитого пусто и стрелять туда незачем. Функция `open_cells` отбрасывает эти клетки.",
  ],
  "guide.step2": ["Step 2. Follow the line", "Шаг 2. Бейте вдоль корабля"],
  "guide.why2": [
    "After two hits in a row the bot still tries the cells on either side of them. Ships are straight, so the " +
      "next deck can only be at one of the two ends. `in_line` finds those ends, and they are tried first.",
    "Попав два раза подряд, бот всё ещё проверяет клетки сбоку. Но корабли прямые, и следующая палуба может быть " +
      "только с одного из двух концов. Функция `in_line` находит эти концы, и бот начинает с них.",
  ],
  "guide.step3": ["Step 3. Fire where a ship is likeliest", "Шаг 3. Стреляйте туда, где шансов больше"],
  "guide.why3": [
    "Open cells are not all alike: a long ship fits in open water in many ways, and in a small gap not at all. " +
      "`scores` counts the ways for each cell, and the bot fires at the highest count. " +
      "`fire_salvo` is called only in the salvo variant, and scores cells by the salvos beside them.\n" +
      "`self.show(score)` hands those numbers to the replay, which draws them as a heat map under each shot. " +
      "Run a game and step through it to see what your bot was thinking.",
    "Свободные клетки неравноценны: на просторе длинный корабль можно поставить многими способами, а в тесный " +
      "промежуток он не влезет вовсе. Функция `scores` считает эти способы для каждой клетки, и бот выбирает ту, " +
      "где их больше всего. Метод `fire_salvo` нужен только в залповом варианте: он оценивает клетки по соседним " +
      "залпам.\n" +
      "`self.show(score)` передаёт эти числа в повтор, и под каждым выстрелом появляется тепловая карта. " +
      "Запустите партию и пройдите её по ходам: будет видно, как рассуждал бот.",
  ],
  "guide.gain": [
    "Shots to sink a whole fleet, on average: {0} before this step, {1} after it.",
    "Выстрелов на весь флот в среднем: до этого шага — {0}, после — {1}.",
  ],
  "guide.marked": ["This is the whole bot. New lines are marked.", "Это бот целиком. Новые строки выделены."],
  "guide.use": ["Put step {0} in the editor", "Вставить шаг {0} в редактор"],

  "guide.results": ["How far you have come", "Что получилось"],
  "guide.resultsAre": [
    "The mean number of shots to sink a fleet, on the same random boards. Fewer is better. " +
      "A difference that is smaller than the last column may be luck.",
    "Среднее число выстрелов на весь флот, на одних и тех же случайных полях. Чем меньше, тем лучше. " +
      "Разница меньше числа в последнем столбце может быть случайной.",
  ],
  "guide.variant": ["variant", "вариант"],
  "guide.starter": ["starter", "заготовка"],
  "guide.step": ["step {0}", "шаг {0}"],
  "guide.luck": ["luck", "разброс"],
  "guide.next": [
    "One game proves little, so judge a change by 100 games or more. Then hand your bot in.\n" +
      "The next rival is `admiral`. Try hiding better, with your own `place_fleet(self, view)`, which returns a list " +
      "of ships, each a list of cells. Ships that huddle together give less away when they sink.",
    "Одна партия мало что доказывает, поэтому проверяйте каждую правку хотя бы на 100 партиях. А потом сдавайте бота.\n" +
      "Следующий соперник — `admiral`. Попробуйте лучше прятаться: напишите метод `place_fleet(self, view)`, который " +
      "возвращает список кораблей, где каждый корабль — список клеток. Если корабли стоят кучно, их гибель меньше " +
      "подсказывает сопернику.",
  ],

  "guide.languages": ["In other languages", "На других языках"],
  "guide.prompt": [
    "In JavaScript, C, C++, Java and Rust the steps are the same. Your program reads a line of JSON for each move, " +
      "and the starter already does that. Here is one, shortened:",
    "На JavaScript, C, C++, Java и Rust шаги те же. На каждый ход программа читает строку JSON, и заготовка это уже " +
      "умеет. Вот такая строка в сокращении:",
  ],
  "guide.answer": [
    "`view.enemy` has the same rows of marks, so find the hits and the unfired cells there. The ships that are left " +
      "are those of `rules.fleet` without the sizes in `view.sunk`. Print your answer as one line, and flush it. " +
      "For a heat map, first print a line with a number for each cell, row by row:",
    "В `view.enemy` те же строки с отметками: по ним и ищите попадания и нетронутые клетки. Оставшиеся корабли — это " +
      "`rules.fleet` без размеров из `view.sunk`. Ответ выведите одной строкой и сбросьте буфер вывода. " +
      "Для тепловой карты перед ответом выведите строку с числами для всех клеток, ряд за рядом:",
  ],
});
