// The phrases of contests that everybody sees.

import { addPhrases } from "../words.js";

addPhrases({
  contest: ["Contest", "Конкурс"],
  assignment: ["Assignment", "Задание"],
  assignments: ["Assignments", "Задания"],
  deadline: ["Deadline", "Срок сдачи"],
  "contest.now": ["Now", "Сейчас"],
  "contest.about": [
    "A contest is a class's term or a club's season, with accounts and assignments of its own.",
    "Конкурс — это семестр учебной группы или сезон кружка, со своими участниками и заданиями.",
  ],
  "contest.accounts": ["Accounts: {0}", "Участников: {0}"],
  "contest.most": ["{0} in all", "всего {0}"],
  "contest.zone": ["the organiser's time zone is {0}", "часовой пояс организатора: {0}"],
  "contest.handIn": ["Hand in a bot", "Сдать бота"],
  "points.some": ["point|points", "балл|балла|балла|баллов"],

  houseRules: ["House rules", "Регламент"],
  "houseRules.whole": ["On a page of their own", "На отдельной странице"],
  "houseRules.none": ["This contest has no house rules.", "У этого конкурса нет регламента."],

  "rulings.title": ["Rulings", "Решения жюри"],
  "rulings.fromAll": ["Struck from the whole contest:", "Исключены из всего конкурса:"],
  "rulings.fromOne": ["Struck from “{0}”:", "Исключены из задания «{0}»:"],
  "rulings.annulled": ["Annulled:", "Аннулирован турнир:"],
  "rulings.private": ["The reasons are not public.", "Причины решений не публикуются."],

  "stage.upcoming": ["not open yet", "ещё не открыто"],
  "stage.open": ["open", "идёт приём"],
  "stage.closed": ["closed", "приём закрыт"],
  "stage.grading": ["being graded", "оценивается"],
  "stage.graded": ["graded", "оценено"],

  "due.opens": ["Opens", "Начало приёма"],
  "due.none": ["No deadline", "Срок не назначен"],

  "terms.move": ["{0} s a move", "{0} с на ход"],
  "terms.game": ["{0} s a game", "{0} с на партию"],
  "terms.builtIns": ["the built-ins may be imported", "встроенных ботов можно импортировать"],
  "terms.noBuiltIns": ["the built-ins may not be imported", "встроенных ботов импортировать нельзя"],
  "terms.check": ["Win {0} of {1} games against {2}", "Победы над {2}: хотя бы {0}\u00a0из\u00a0{1}"],
  "terms.marks": ["End above a built-in on the ladder", "Закончить лестницу выше встроенного бота"],
  "terms.bestMark": ["The best of these counts.", "В зачёт идёт лучший из этих результатов."],
  "terms.ladder": ["Its ladder", "Лестница задания"],

  "grading.done": ["Graded: {0} of {1}", "Оценено: {0} из {1}"],
  "grading.extended": ["With more time: {0}", "С продлением: {0}"],
  "grading.awaitsAll": [
    "The ladder's closing round, and so every grade, waits for the last deadline.",
    "Заключительный круг лестницы, а с ним и все оценки, ждёт последнего срока.",
  ],

  "audit.title": ["Check the points yourself", "Как проверить баллы"],
  "audit.what": [
    "Every act of this contest is signed, and so is every graded game. This command replays the games, and works " +
      "out each account's points again.",
    "Каждое действие в конкурсе и каждая зачётная партия подписаны. Эта команда повторяет партии и заново считает " +
      "баллы всех участников.",
  ],
  "audit.file": [
    "It also takes the export as a file. Neither holds a real name, a login or a reason for a ruling.",
    "Ей можно дать и скачанную историю. Настоящих имён, логинов и причин решений там нет.",
  ],
});
