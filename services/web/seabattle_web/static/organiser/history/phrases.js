// The phrases of a contest's history.

import { addPhrases } from "../../words.js";

addPhrases({
  "act.about": [
    "Each act is in the contest's signed record, which is public. Only you see the reasons.",
    "Каждое действие записано в подписанную историю конкурса, открытую для всех. Причины видите только вы.",
  ],
  "act.everybody": ["everybody", "все"],
  "act.earlier": ["Earlier acts", "Более ранние"],
  "act.number": ["No. {0}", "№ {0}"],
  "act.ruling": ["Ruling", "Пересмотр"],
  "act.takenBack": ["Points taken back: {0}", "Отозваны баллы: {0}"],
  "act.reason": ["Reason: {0}", "Причина: {0}"],
  "act.gradesBefore": ["The grades before it", "Оценки до этого"],
  "act.none": ["none", "не назначен"],

  "by.organiser": ["by the organiser", "организатор"],
  "by.author": ["by its author", "сам участник"],
  "by.arena": ["by the arena", "арена"],

  "part.title": ["title", "название"],
  "part.rules": ["rules", "правила"],
  "part.opens": ["opening time", "начало приёма"],
  "part.deadline": ["deadline", "срок"],
  "part.move_ms": ["time for a move", "время на ход"],
  "part.game_ms": ["time for a game", "время на партию"],
  "part.built_ins": ["import of the built-ins", "импорт встроенных ботов"],
  "part.checks": ["checks", "проверки"],
  "part.ladder": ["ladder", "лестница"],

  "act.made": ["The contest was made.", "Конкурс создан."],
  "act.described": ["Its title or time zone was changed.", "Изменены название или часовой пояс."],
  "act.added": ["Added: {0}.", "Добавлены: {0}."],
  "act.removed": ["Removed: {0}.", "Удалены: {0}."],
  "act.erased": ["Erased: {0}.", "Стёрты: {0}."],
  "act.set": ["The assignment {0} was made.", "Создано задание {0}."],
  "act.changed": ["The assignment {0} was changed: {1}.", "В задании {0} изменены: {1}."],
  "act.dropped": ["The assignment {0} was dropped.", "Убрано задание {0}."],
  "act.deadline": ["The deadline of {0} was set to {1}.", "Срок задания {0} назначен на {1}."],
  "act.noDeadline": ["The deadline of {0} was taken away.", "Срок задания {0} снят."],
  "act.closed": ["Hand-ins for {0} were closed.", "Приём работ по заданию {0} закрыт."],
  "act.extended": ["{1} was given until {2} for {0}.", "Срок задания {0} для {1} продлён до {2}."],
  "act.unextended": ["The extension of {1} for {0} was taken back.", "Продление задания {0} для {1} отменено."],
  "act.admitted": ["{2} was handed in for {1}, for {0}.", "За {1} по заданию {0} сдана версия {2}."],
  "act.inTime": [
    "{2} of {1} was taken in for {0}, since its upload began in time.",
    "Версия {2} от {1} принята по заданию {0}: её загрузка началась до срока.",
  ],
  "act.frozen": [
    "Versions were frozen for {0}. Accounts: {1}.",
    "Зафиксированы версии по заданию {0}. Участников: {1}.",
  ],
  "act.version.accepted": ["{0} — version {1}", "{0} — версия {1}"],
  "act.version.rejected": ["{0} — version {1} (rejected)", "{0} — версия {1} (отклонена)"],
  "act.version.gone": ["{0} — version {1} (its files are gone)", "{0} — версия {1} (файлы не сохранились)"],
  "act.nothing": ["{0} — nothing", "{0} — ничего"],
  "act.ladder": ["The ladder {1} was opened for {0}.", "Для задания {0} открыта лестница {1}."],
  "act.table": ["The ladder's final table was taken for {0}.", "Для задания {0} записана итоговая таблица лестницы."],
  "act.graded": ["Points were given for {0}. Accounts: {1}.", "Выставлены баллы за задание {0}. Участников: {1}."],
});
