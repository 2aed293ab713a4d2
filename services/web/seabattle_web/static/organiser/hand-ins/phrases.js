// The phrases of the section on hand-ins.

import { addPhrases } from "../../words.js";

addPhrases({
  "time.takeBack": ["Take it back", "Отменить"],
  "time.takeBackIt": ["Take back the extension of {0}?", "Отменить продление для {0}?"],
  "time.giveOne": ["Give a student more time", "Продлить срок участнику"],
  "time.how": [
    "Once there are students and a deadline, you can give any of them more time.",
    "Когда есть участники и назначен срок, его можно продлить любому из них.",
  ],

  "desk.what": [
    "Once hand-ins close, students can neither hand in nor go back to an older version. You still can, for them.",
    "После закрытия участники не могут ни сдать работу, ни вернуться к прежней версии. Вы можете сделать это за них.",
  ],
  "desk.close": ["Close hand-ins now", "Закрыть приём сейчас"],
  "desk.closeIt": ["Close hand-ins now?", "Закрыть приём сейчас?"],
  "desk.closing": ["Only those who have more time can still hand in.", "Сдавать смогут только те, кому продлён срок."],
  "desk.grades": [
    "The versions are frozen and graded at once. The graded games are public, and cannot be taken back.",
    "Версии сразу будут зафиксированы и оценены. Зачётные партии видны всем, и отменить их нельзя.",
  ],
  "desk.ladder": [
    "After the last deadline its ladder plays the closing round, and never opens again.",
    "После последнего срока лестница сыграет заключительный круг и больше не откроется.",
  ],
  "desk.reopenIt": ["Open hand-ins again?", "Снова открыть приём?"],
  "desk.new": ["New deadline", "Новый срок"],
  "desk.newOrNone": ["New deadline, or leave it empty for none", "Новый срок, или пусто, если без срока"],
  "desk.replacing": [
    "Hand-ins closed on {0}. Whatever comes before the new deadline counts as in time.",
    "Приём был закрыт: {0}. Всё, что сдадут до нового срока, будет считаться сданным вовремя.",
  ],
  "desk.moveIt": ["Move the deadline?", "Перенести срок?"],
  "desk.clearIt": ["Take the deadline away?", "Снять срок?"],
  "desk.clearing": [
    "The deadline of {0} is erased, and no hand-in is late any more.",
    "Срок ({0}) будет снят, и ни одна работа не будет считаться опоздавшей.",
  ],
  "desk.neverGraded": [
    "Without a deadline, it is graded only once you close it.",
    "Без срока задание оценят, только когда вы закроете приём.",
  ],
  "desk.reopen": ["Open hand-ins again", "Снова открыть приём"],
  "desk.set": ["Set the deadline", "Назначить срок"],
  "desk.pastIt": ["Set a deadline in the past?", "Назначить срок в прошлом?"],
  "desk.past": [
    "{0} has passed. Hand-ins close at once, and none since then counts.",
    "Этот момент уже прошёл: {0}. Приём сразу закроется, а сданное позже не пойдёт в зачёт.",
  ],
  "desk.gone": [
    "The version that counts for {0} had given way to newer ones before this deadline was set, so its files are " +
      "gone. The same files, handed in again, count as before.",
    "Зачётная версия ({0}) уступила место новым до назначения этого срока, и её файлы не сохранились. " +
      "Если сдать те же файлы ещё раз, они пойдут в зачёт.",
  ],
  "desk.clear": ["No deadline", "Без срока"],

  "code.title": ["Everyone's code", "Код всех участников"],
  "code.tally": [
    "Accepted: {0}. Not accepted: {1}. Nothing handed in: {2}.",
    "Принято: {0}. Не принято: {1}. Не сдано: {2}.",
  ],
  "code.download": ["Download as a zip", "Скачать в zip"],
  "code.what": [
    "A folder for each student, with the version that played at her deadline, or else her last try. One that you handed in for her later takes its place.",
    "По папке на участника: версия, игравшая на момент срока, а если такой нет, то последняя попытка. Версия, которую вы сдали за участника позже, заменяет её.",
  ],
  "code.teams": [
    "A team is counted once, and has one folder.",
    "Команда считается один раз, и папка у неё одна.",
  ],

  "identical.title": ["Identical hand-ins", "Одинаковые работы"],
  "identical.what": [
    "Their files have the same contents, whatever their names and reports. An unchanged starter bot counts too.",
    "У файлов одно и то же содержимое, без учёта имён и отчётов. Сюда попадёт и нетронутая заготовка бота.",
  ],
  "identical.none": ["No two students have handed in the same files.", "Одинаковых работ нет."],
  "identical.version": ["Version", "Версия"],
  "identical.at": ["Handed in", "Сдана"],
  "identical.counts": ["the version that counts", "версия в зачёте"],
});
