// The phrases of the arena's disk.

import { addPhrases } from "../../words.js";

addPhrases({
  "disk.about": [
    "This is the whole arena, with all its contests. Finished games are packed by themselves, and none is ever deleted.",
    "Здесь вся арена со всеми конкурсами. Законченные партии сжимаются сами и никогда не удаляются.",
  ],
  "disk.organisers": ["Only the organiser sees this.", "Это видит только организатор."],
  "disk.measuring": ["Measuring…", "Идёт подсчёт…"],
  "disk.free": ["The disk has {0} free.", "На диске свободно {0}."],
  "disk.lasts": ["At the pace of the last 24 hours, that lasts {0}.", "Запас при темпе последних суток: {0}."],
  "disk.years": ["over 10 years", "более 10 лет"],
  "disk.short": ["Make room, or pause a ladder.", "Освободите место или приостановите лестницу."],
  "disk.full": [
    "The disk is nearly full. It has {0} free, and fast play needs {1} to work in.",
    "Диск почти заполнен: свободно {0}, а для быстрой игры нужен запас {1}.",
  ],
  "disk.leftOut": ["Games that are not packed yet, and not counted here: {0}.", "Ещё не сжато и здесь не учтено партий: {0}."],
  "disk.unseen": [
    "The arena cannot see its database's disk. For a forecast, set SEABATTLE_DISK_GB to its size.",
    "Арене не виден диск базы данных. Чтобы получить прогноз, укажите его размер в SEABATTLE_DISK_GB.",
  ],
  "disk.pace": [
    "Packed games: {0}. Games in the last 24 hours: {1}. With the hand-ins of that day, they take {2}.",
    "Сжатых партий: {0}. Партий за последние сутки: {1}. Вместе с работами за эти сутки они занимают {2}.",
  ],
  "disk.pack": [
    "To give up to {0} back to the disk, run this on the arena's machine:",
    "Чтобы освободить на диске до {0}, выполните на машине арены:",
  ],
  "disk.what": ["what", "что"],
  "disk.takes": ["takes", "занимает"],
  "disk.all": ["in all", "всего"],
  "disk.packed": ["packed games and tournaments", "сжатые партии и турниры"],
  "disk.unpacked": ["unpacked events, and room that they have left", "несжатые события и оставшееся от них место"],
  "disk.public_log": ["the public log", "публичный журнал"],
  "disk.lists": ["lists and records", "списки и статистика"],
  "disk.hand_ins": ["hand-ins", "сданные работы"],
  "disk.bot_logs": ["hand-ins' logs", "вывод сданных ботов"],
  "disk.other": ["the rest of the database", "остальное в базе данных"],
  "disk.free_pages": ["free room inside the database", "свободное место внутри базы"],
  "disk.write_ahead": ["the database's write-ahead log", "журнал предзаписи базы"],
  "disk.runs": ["local bots' logs and files", "вывод и файлы локальных ботов"],
  "disk.builds": ["the worker's cache of builds", "кэш сборок"],
});
