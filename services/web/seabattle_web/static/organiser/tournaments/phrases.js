// The phrases of the section on tournaments.

import { addPhrases } from "../../words.js";

addPhrases({
  "plan.new": ["A new tournament", "Новый турнир"],
  "plan.title": ["Title", "Название"],
  "plan.format": ["Format", "Система"],
  "plan.rounds": ["Rounds", "Туров"],
  "plan.bye": ["A bye scores as", "Тур без игры"],
  "plan.bye.half": ["draws", "как ничьи"],
  "plan.bye.full": ["wins", "как победы"],
  "plan.challenger": ["Who meets all", "Кто против всех"],
  "plan.games": ["Games a pairing and ruleset", "Партий на пару и правила"],
  "plan.otherRules": ["Other rules, with spaces between", "Другие правила, через пробел"],
  "plan.entrants": ["Bots: {0}", "Ботов: {0}"],
  "plan.builtIn": ["built-in", "встроенный"],
  "plan.noHandIn": ["no accepted hand-in", "нет принятой работы"],
  "plan.barred": [
    "A team plays for its members. The disqualified, and teams with no members, are not offered.",
    "За участников команды играет команда. Дисквалифицированных и пустых команд в списке нет.",
  ],
  "plan.accepted": ["Accepted hand-ins", "Принятые работы"],
  "plan.everybody": ["All students", "Все участники"],
  "plan.nobody": ["No students", "Никто"],
  "plan.seeding": ["Seed from a ladder", "Посев по лестнице"],
  "plan.unseeded": ["no, by name", "нет, по именам"],
  "plan.top": ["Its best students", "Сколько лучших"],
  "plan.chooseTop": ["Choose those", "Выбрать их"],
  "plan.handInsOnly": [
    "Hand-ins only: nobody plays from her own machine",
    "Только сданные работы: никто не играет со своей машины",
  ],
  "plan.forfeit": [
    "Start even if some cannot play; they forfeit their games",
    "Начать, даже если кто-то не может играть: ему засчитают неявки",
  ],
  "plan.clocks": ["Clocks and strikes", "Время и нарушения"],
  "plan.move_ms": ["A move, ms", "На ход, мс"],
  "plan.game_ms": ["All of a bot's moves, ms", "На все ходы бота, мс"],
  "plan.wait_ms": ["Wait for the absent, ms", "Ждать отсутствующих, мс"],
  "plan.strikes": ["Illegal moves that lose", "Нарушений до поражения"],
  "plan.tooFew": ["Choose two bots or more.", "Выберите хотя бы двух ботов."],
  "plan.noRules": ["Choose the rules.", "Выберите правила."],
  "plan.check": ["Check", "Проверить"],
  "plan.fixed": ["Each student's version is fixed when it starts.", "Версии участников фиксируются в момент старта."],
  "plan.start": ["Start", "Начать"],
  "plan.started": ["It has started:", "Турнир начался:"],

  "pin.title": ["Pin a version", "Закрепить версию"],
  "pin.version": ["Version", "Версия"],
  "pin.none": ["whichever plays then", "текущая при старте"],
  "pin.do": ["Use it", "Выбрать"],
  "pin.mark": ["pinned to version {0}", "закреплена версия {0}"],

  "forecast.title": ["The forecast", "Прогноз"],
  "forecast.size": ["Format: {0}. Games: {1}. Rounds: {2}.", "Система: {0}. Партий: {1}. Туров: {2}."],
  "forecast.time": [
    "About {0}, or {1} if every bot uses all its time.",
    "Примерно {0}, или {1}, если каждый бот потратит всё своё время.",
  ],
  "forecast.seed": ["Seed", "Посев"],
  "forecast.ready": ["ready", "готов"],
  "forecast.online": ["online", "на связи"],
  "forecast.offline": ["offline: awaited, and then forfeits", "не на связи: ожидание, затем неявка"],
  "forecast.withdrawn": ["would be withdrawn", "будет снят"],

  "cup.earlier": ["Earlier tournaments", "Более ранние"],
  "cup.again": ["Play again", "Переиграть"],
  "cup.againIt": ["Play {0} again?", "Переиграть турнир {0}?"],
  "cup.playingAgain": [
    "A new tournament starts at once, with the same settings, order and versions, and new luck. " +
      "Whoever has since been disqualified or removed is left out.",
    "Сразу начнётся новый турнир с теми же настройками, посевом и версиями, но партии будут другими. " +
      "Дисквалифицированные и удалённые в него не попадут.",
  ],
  "cup.stillStands": ["The first one stands until you annul it.", "Прежний останется в силе, пока вы его не аннулируете."],
  "cup.resume": ["Resume", "Продолжить"],
  "cup.withdraw": ["Withdraw a bot", "Снять бота"],
  "cup.withdrawFrom": ["Withdraw a bot from {0}", "Снять бота с турнира {0}"],
  "cup.withdrawing": [
    "It forfeits the games that it has not finished, and cannot come back.",
    "В недоигранных партиях ему засчитают неявку. Вернуть его нельзя.",
  ],
  "cup.cancel": ["Cancel it", "Отменить турнир"],
  "cup.cancelIt": ["Cancel {0}?", "Отменить турнир {0}?"],
  "cup.cancelling": [
    "Finished games stand, and those in play are called off. It cannot be resumed.",
    "Сыгранные партии останутся, идущие будут отменены. Продолжить турнир будет нельзя.",
  ],
});
