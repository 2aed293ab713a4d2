// The Write screen's phrases.

import "../my-bot/phrases.js";
import { addPhrases } from "../words.js";

addPhrases({
  "pane.all": ["Beside the editor", "Рядом с редактором"],
  "pane.run": ["Game", "Партия"],
  "pane.verdict": ["Verdict and place", "Вердикт и место"],
  "pane.guide": ["Guide", "Руководство"],

  "editor.of": ["The code of {0}", "Код файла {0}"],
  "editor.keys": [
    "Ctrl+Enter or ⌘+Enter runs your bot. Tab indents, and Esc then Tab leaves the editor.",
    "Ctrl+Enter или ⌘+Enter — запуск. Tab — отступ. Esc, затем Tab — выход из редактора.",
  ],
  "editor.undo": ["Undo", "Отменить"],
  "editor.redo": ["Redo", "Вернуть"],

  "save.saved": ["✓ Saved", "✓ Сохранено"],
  "save.saving": ["Saving…", "Сохраняем…"],
  "save.held": ["Not saved", "Не сохранено"],
  "save.failed": ["Not saved", "Не сохранено"],
  "save.away": [
    "The arena cannot take your changes now, and will get them when it can.",
    "Арена сейчас не может принять ваши правки и получит их, как только сможет.",
  ],
  "save.kept": ["This browser keeps them meanwhile.", "Пока они хранятся в этом браузере."],
  "save.atRisk": [
    "This browser cannot keep them, so leave the page open.",
    "Браузер не может их сохранить, поэтому не закрывайте страницу.",
  ],

  "file.all": ["Files", "Файлы"],
  "file.add": ["New file", "Новый файл"],
  "file.create": ["Create", "Создать"],
  "file.name": ["File name", "Имя файла"],
  "file.taken": ["There is already a file named {0}.", "Файл {0} уже есть."],
  "file.rename": ["Rename", "Переименовать"],
  "file.renameIt": ["Rename {0}", "Переименовать {0}"],
  "file.delete": ["Delete", "Удалить"],
  "file.deleteIt": ["Delete {0}?", "Удалить {0}?"],
  "file.isLost": [
    "It leaves the draft. “Language or version…” can undo the last deletion or replacement.",
    "Файл исчезнет из черновика. Последнее удаление или замену можно отменить через «Язык или версия…».",
  ],
  "file.isData": [
    "This file is data, or too large to edit here. It stays with the bot. Its size in bytes is {0}.",
    "Это файл с данными, или он слишком велик для редактора. Он остаётся при боте. Размер в байтах: {0}.",
  ],
  "file.none": [
    "This draft has no files. Start from a starter or a version, or add a file.",
    "В черновике нет файлов. Начните с заготовки или версии либо добавьте файл.",
  ],

  "origin.choose": ["Language or version…", "Язык или версия…"],
  "origin.title": ["Start the draft again", "Начать черновик заново"],
  "origin.which": ["Start from", "С чего начать"],
  "origin.starter": ["The starter in {0}", "Заготовка на {0}"],
  "origin.go": ["Replace", "Заменить"],
  "origin.loses": [
    "The draft has work that is not handed in. You can have it back until files are next replaced or deleted.",
    "В черновике есть несданная работа. Её можно вернуть, пока файлы не заменят или не удалят снова.",
  ],
  "origin.earlier": ["The draft as it was until {0}", "Черновик, каким он был до {0}"],
  "origin.toPython": [
    "The guide's steps are in Python, so all the draft's files give way to bot.py.",
    "Шаги руководства написаны на Python, поэтому все файлы черновика заменит bot.py.",
  ],
  "others.canUndo": ["“Language or version…” can undo that.", "Отменить это можно через «Язык или версия…»."],
  "origin.useStep": ["Use this step's code?", "Взять код этого шага?"],
  "origin.losesFile": ["It takes the place of all that is now in {0}.", "Он заменит всё, что сейчас есть в {0}."],

  "old.is": [
    "This is version {0}, to read only. Your draft differs from it.",
    "Это версия {0}, только для чтения. Ваш черновик от неё отличается.",
  ],
  "old.edit": ["Edit this version", "Изменить эту версию"],
  "old.leave": ["Back to the draft", "Вернуться к черновику"],

  "others.changed": ["{0} was changed on {1} by {2}.", "{0}: изменено {1}, автор правки — {2}."],
  "others.you": ["you, in another tab or on another computer", "вы, в другой вкладке или на другом компьютере"],
  "others.staff": ["the staff", "организатор или помощник"],
  "others.deleted": ["{0} was deleted or renamed elsewhere.", "{0}: удалено или переименовано в другом окне."],
  "others.seen": ["OK", "Понятно"],

  "conflict.lines": [
    "You have changed the same lines here. Choose which stay; all other changes are kept.",
    "Здесь вы изменили те же строки. Выберите, какие оставить; остальные правки сохранятся.",
  ],
  "conflict.file": [
    "You have changed that file here. Choose whether it stays.",
    "Здесь вы изменили этот файл. Выберите, оставить ли его.",
  ],
  "conflict.yours": ["Yours, from line {0}", "Ваши, со строки {0}"],
  "conflict.others": ["Theirs", "Чужие"],
  "conflict.more": ["More such places: {0}.", "Таких мест ещё: {0}."],
  "conflict.mine": ["Keep mine", "Оставить мою правку"],
  "conflict.theirs": ["Take theirs", "Принять чужую"],
  "conflict.both": ["Keep both", "Оставить обе"],
  "conflict.first": ["First choose which changes to {0} stay.", "Сначала выберите, какие правки в {0} оставить."],

  "run.go": ["Run", "Запустить"],
  "run.again": ["Same seed again", "С тем же зерном"],
  "run.againIs": [
    "Repeats the last run with your present code: the same rival, rules, fleets and luck.",
    "Повторяет последний запуск с нынешним кодом: те же соперник, правила, расстановки и случайности.",
  ],
  "run.many": ["{0} games", "{0} партий"],
  "run.left": ["Runs: {0}", "Запусков: {0}"],
  "run.first": ["Press Run to watch your bot play.", "Нажмите «Запустить» и посмотрите, как играет ваш бот."],
  "run.what": [
    "A run makes no version and changes no rating. Anybody can watch its games, but only you and the staff see " +
      "what your bot prints. The guide shows how to make it stronger.",
    "Запуск не создаёт версию и не меняет рейтинг. Партии видны всем, а то, что печатает бот, — только вам, " +
      "организатору и помощникам. Как сделать бота сильнее, рассказано в руководстве.",
  ],
  "run.against": ["Against {0}", "Против {0}"],
  "run.ownVersion": ["Against version {0}", "Против версии {0}"],
  "run.waiting": ["Next in the queue…", "Следующий в очереди…"],
  "run.behind": ["In the queue. Runs before yours: {0}.", "В очереди. Запусков перед вашим: {0}."],
  "run.building": ["Building…", "Собираем…"],
  "run.failed": ["✗ Your bot did not start", "✗ Бот не запустился"],
  "run.started": ["", ""],
  "run.cancelled": ["This run was cancelled.", "Этот запуск отменён."],
  "run.warnings": ["Warnings", "Предупреждения"],

  "match.share": ["of the points. 95% interval: {0} … {1}.", "очков. Интервал 95%: {0} … {1}."],
  "match.score": ["Won {0}, lost {1}.", "Побед: {0}, поражений: {1}."],
  "match.draws": ["Drawn: {0}.", "Ничьих: {0}."],
  "match.stronger": ["Your bot is the stronger.", "Ваш бот сильнее."],
  "match.weaker": ["The rival is the stronger.", "Соперник сильнее."],
  "match.unclear": ["These games do not show which is the stronger.", "По этим партиям не видно, кто сильнее."],
  "match.cut": ["The run was stopped, with {0} of {1} games played.", "Запуск прерван. Сыграно партий: {0} из {1}."],
  "match.faults": [
    "Games lost by a crash, a timeout or illegal moves: {0}.",
    "Проиграно из-за сбоя, по времени или за недопустимые ходы: {0}.",
  ],
  "match.firstFault": ["Show the first", "Показать первую"],
  "match.open": [
    "Choose a game to replay it. Those that you won are filled in.",
    "Выберите партию, чтобы посмотреть её. Выигранные закрашены.",
  ],
  "match.game": ["Game {0}: {1} ({2})", "Партия {0}: {1} ({2})"],

  "write.handIn": ["Hand in", "Сдать"],
  "write.handInIs": [
    "Hand in makes a version of your draft. The arena checks it, and then it plays for you, on the ladder too. " +
      "You can hand in again as you improve it.",
    "Кнопка «Сдать» делает из черновика версию. Арена проверит её, и она начнёт играть за вас, в том числе в " +
      "лестнице. Улучшив бота, можно сдать его снова.",
  ],
  "write.allVersions": ["Versions, assignments and games", "Версии, задания и партии"],
});

// CodeMirror looks its own phrases up by their English.
export const EDITOR_IN_RUSSIAN = {
  Completions: "Подсказки",
  "Control character": "Управляющий символ",
  "Selection deleted": "Выделенное удалено",
  "Go to line": "Перейти к строке",
  go: "перейти",
  Find: "Найти",
  Replace: "Заменить на",
  next: "дальше",
  previous: "назад",
  all: "все",
  "match case": "учитывать регистр",
  regexp: "регулярное выражение",
  "by word": "слово целиком",
  replace: "заменить",
  "replace all": "заменить все",
  close: "закрыть",
  "current match": "текущее совпадение",
  "on line": "в строке",
  "replaced $ matches": "заменено совпадений: $",
  "replaced match on line $": "заменено совпадение в строке $",
};
