// The debugger's phrases.

import { addPhrases } from "../words.js";

addPhrases({
  "debug.title": ["Debugger", "Отладчик"],
  "debug.games": ["Games to debug", "Партии для отладки"],
  "debug.ofMatch": ["The other games of this match", "Остальные партии этого матча"],
  "debug.public": ["As everybody sees it", "Как её видят все"],
  "debug.allGames": ["All games", "Все партии"],
  "debug.losses": ["Losses", "Поражения"],
  "debug.waiting": ["Waiting for the game to begin…", "Ждём начала партии…"],
  "debug.all": ["All the bot's moves", "Все ходы бота"],
  "debug.live": [
    "What the bot prints and shows will be here as soon as the game is over.",
    "Всё, что бот печатает и показывает, появится здесь сразу после конца партии.",
  ],
  "debug.silent": [
    "The bot printed nothing in this game. Whatever it prints appears here, with its move.",
    "В этой партии бот ничего не напечатал. Всё, что он напечатает, появится здесь, рядом со своим ходом.",
  ],
  "debug.dropped": [
    "There is no log of this game. An account keeps only its newest logs, and this game is older than those.",
    "Журнала этой партии нет. Хранятся только самые новые журналы, а эта партия старше.",
  ],
  "debug.remote": [
    "This bot was not run by the arena, so what it printed is on the computer that ran it.",
    "Этого бота запускала не арена, поэтому его вывод остался на компьютере, где он работал.",
  ],
  "debug.crashed": ["The bot crashes in this game.", "В этой партии бот падает."],
  "debug.timeout": ["The bot runs out of time in this game.", "В этой партии у бота кончается время."],
  "debug.illegal_commands": [
    "The bot loses this game by illegal moves.",
    "В этой партии бот проигрывает из-за недопустимых ходов.",
  ],
  "debug.toFailure": ["Go there", "Перейти туда"],

  "step.start": ["Before the first move", "До первого хода"],
  "step.move": ["Move {0}: {1}", "Ход {0}: {1}"],
  "step.unanswered": ["The move that it did not make", "Ход, который бот не сделал"],
  "step.end": ["After the game", "После партии"],
  "step.whole": ["The whole game's log", "Журнал всей партии"],
  "step.ms": ["{0} ms", "{0} мс"],
  "step.instant": ["under 1 ms", "меньше 1 мс"],
  "step.textCut": [
    "Text is left out here: a long log keeps only its start and its end.",
    "Здесь пропущен текст: от длинного журнала остаются только начало и конец.",
  ],
  "step.mapCut": [
    "This move's map is left out: the log had room only for the game's first maps and its last.",
    "Карта этого хода пропущена: в журнале хватило места только на первые и последние карты партии.",
  ],
});
