// The ladders' phrases, in English and in Russian.

import { addPhrases } from "../words.js";

addPhrases({
  ladder: ["Ladder", "Лестница"],
  "ladder.named": ["Ladder “{0}”", "Лестница «{0}»"],
  "ladder.about": [
    "A ladder plays short matches by itself, and rates each version of each bot. Hand in a bot, and it joins.",
    "Лестница сама проводит короткие матчи и оценивает каждую версию каждого бота. Сдайте бота, и он попадёт в неё.",
  ],
  "ladder.none": [
    "There is no ladder yet. The organiser makes one here, once she has signed in.",
    "Лестниц пока нет. Организатор может создать её здесь после входа.",
  ],
  "ladder.running": ["playing", "идут матчи"],
  "ladder.resting": ["at rest: all that can play are settled", "отдыхает: все, кто может играть, оценены"],
  "ladder.waiting": ["waiting: for a worker, a rival or its turn", "ждёт: исполнителя, соперника или своей очереди"],
  "ladder.paused": ["paused", "на паузе"],
  "ladder.closing": ["closing", "закрывается"],
  "ladder.closed": ["closed", "закрыта"],
  "ladder.games": ["games: {0}", "партий: {0}"],
  "ladder.closes": ["closes {0}", "закрытие {0}"],
  "ladder.matches": ["Matches", "Матчи"],
  "ladder.built-in": ["built-in", "встроенный"],
  "ladder.connection": ["connected", "по сети"],
  "ladder.byVersion": ["That is version {0}.", "Это версия {0}."],
  "ladder.unsettled": ["It is not settled yet.", "Оценка ещё уточняется."],
  "ladder.settling": [
    "A version plays until its rating is known to within {0} Elo, for {1} games, or until it has had its share of time. Three dots mark one that is not settled yet, and so has no place.",
    "Версия играет, пока её рейтинг не станет известен с точностью {0} Эло, пока число партий не достигнет {1} или пока не выйдет её доля времени. Многоточие значит, что оценка ещё уточняется и места пока нет.",
  ],
  "ladder.optedOut": ["Opted out:", "Не участвуют:"],
  "ladder.ratedApart": [
    "These versions count in place of any above. Each is rated against this table, and moves nobody else: {0}.",
    "Вместо версий из таблицы засчитаны эти. Их рейтинг измерен по таблице и на остальных не влияет: {0}.",
  ],
  "ladder.byOrganiser": ["taken off by the organiser", "снят организатором"],
  "ladder.provisional": ["provisional", "предварительно"],

  "ladder.place": ["Place {0} of {1}, with {2} Elo. Games: {3}.", "Место {0} из {1}, рейтинг Эло {2}. Партий: {3}."],
  "ladder.isProvisional": ["This is provisional.", "Это предварительный результат."],
  "ladder.noPlaceYet": [
    "{0} Elo, and no place until it is settled. Games: {1}.",
    "Рейтинг Эло {0}, а место появится, когда оценка уточнится. Партий: {1}.",
  ],
  "ladder.noPlace": [
    "{0} Elo, which is provisional, and no place. Games: {1}.",
    "Предварительный рейтинг Эло {0}. Места нет. Партий: {1}.",
  ],
  "ladder.isTakenOff": ["The organiser has taken this bot off the ladder.", "Организатор снял этого бота с лестницы."],
  "ladder.isStruck": [
    "This bot was struck by a ruling. It has no place, and its games count for nobody.",
    "Этот бот исключён решением жюри. Места у него нет, и его партии никому не засчитываются.",
  ],
  "ladder.noGames": ["Version {0} has no rating yet.", "У версии {0} пока нет рейтинга."],
  "ladder.isPaused": [
    "The ladder is paused, and plays no matches until the organiser resumes it.",
    "Лестница на паузе: матчей не будет, пока организатор её не возобновит.",
  ],
  "ladder.hasLeft": ["This bot has opted out.", "Этот бот не участвует."],
  "ladder.plot": ["Rating by version", "Рейтинг по версиям"],
  "ladder.version": ["Version", "Версия"],
  "ladder.current": ["now", "сейчас"],
  "ladder.rivals": ["Against each rival ({0})", "Против каждого соперника ({0})"],
  "ladder.share": ["Score", "Очки"],
  "ladder.allLogs": ["Every game, with its log", "Все партии с журналами"],
  "ladder.losses": ["Latest losses", "Последние поражения"],
  "ladder.signIn": ["Its author can sign in, to read its logs here.", "Автор может войти и читать здесь журналы бота."],

  "ladder.leave": ["Opt out", "Не участвовать"],
  "ladder.join": ["Join again", "Вернуться"],
  "ladder.resume": ["Resume", "Продолжить"],
  "ladder.takeOff": ["Take off the ladder", "Снять с лестницы"],
  "ladder.putBack": ["Put back", "Вернуть на лестницу"],
  "ladder.close": ["Close…", "Закрыть…"],

  "closing.about": [
    "Closing freezes the versions for good. They play a closing round, which alone gives the final table. The ladder cannot be opened again.",
    "При закрытии версии фиксируются навсегда. Они играют заключительный круг, и только он определяет итоговую таблицу. Открыть лестницу снова будет нельзя.",
  ],
  "closing.again": [
    "With fewer games the closing round begins again. If you shorten it or give it up, its games so far ({0}) count for nothing.",
    "С меньшим числом партий заключительный круг начнётся заново. Если сократить или отменить его, уже сыгранные партии ({0}) не будут учтены.",
  ],
  "closing.withTime": [
    "The deadline has not passed for: {0} Later hand-ins will not play.",
    "Срок сдачи ещё не истёк: {0} Более поздние версии играть не будут.",
  ],
  "closing.untimed": [
    "Timed only by a check so far, and perhaps slower: {0}",
    "Время известно только по проверке и может оказаться больше: {0}",
  ],
  "closing.connected": [
    "Connected bots do not play it, and will have no place: {0}",
    "Боты, подключённые по сети, в нём не играют и останутся без места: {0}",
  ],
  "closing.beginAgain": ["Begin it again", "Начать заново"],
  "closing.games": ["Games for each bot", "Партий на каждого бота"],
  "closing.forecast": [
    "Bots: {0}. Games for each: {1}. Games to play: {2}, which will take about {3}.",
    "Ботов: {0}. Партий на каждого: {1}. Осталось сыграть партий: {2}. Примерное время: {3}.",
  ],
  "closing.slowest": ["The slowest: {0}", "Самые медленные: {0}"],
  "closing.pace": ["{0} ({1} s a game)", "{0} ({1} с на партию)"],
  "closing.noHandIns": [
    "There is no hand-in, and so there will be no closing round.",
    "Сданных ботов нет, поэтому заключительного круга не будет.",
  ],
  "closing.begin": ["Begin the closing round", "Начать заключительный круг"],
  "closing.now": ["Close without a round", "Закрыть без круга"],
  "closing.sureNow": [
    "Close {0} for good, with no closing round? Its table will stay provisional.",
    "Закрыть {0} навсегда без заключительного круга? Таблица останется предварительной.",
  ],
  "closing.back": ["Back", "Назад"],
  "closing.shorten": ["Shorten the round…", "Сократить круг…"],
  "closing.progress": [
    "The closing round has played {0} of its {1} games. Until it ends, the table is the provisional one.",
    "В заключительном круге сыграно партий: {0} из {1}. Пока он идёт, таблица остаётся предварительной.",
  ],
  "closing.paused": ["The round is paused.", "Круг на паузе."],
  "closing.awaited": [
    "It waits for a verdict or a worker for: {0}.",
    "Он ждёт результата проверки или исполнителя для: {0}.",
  ],
  "closing.toCome": [
    "This table is provisional. The closing round will give the final one.",
    "Таблица предварительная. Итоговую определит заключительный круг.",
  ],
  "closing.hadNone": [
    "This table is provisional, since the ladder was closed without a closing round.",
    "Таблица предварительная: лестница закрыта без заключительного круга.",
  ],
  "closing.final": [
    "This table is final. It comes from a closing round of {0} games for each bot.",
    "Таблица итоговая, по заключительному кругу. Партий на каждого бота: {0}.",
  ],
  "closing.unexplained": ["Pairings that the ratings do not explain", "Пары, которые не объясняются рейтингами"],
  "closing.unexplained.about": [
    "Their games count. A bot may really have a rival's measure, or the rival may have given the games away, so watch a few.",
    "Их партии учтены. Бот мог действительно найти подход к сопернику, а мог получить победы в подарок, поэтому посмотрите несколько партий.",
  ],
  "closing.pairing": [
    "{0} took {2} of {3} from {1}, where about {4} were expected.",
    "{0} против {1}: {2} из {3}, а ожидалось около {4}.",
  ],

  "ladder.contest": ["Its contest", "Её конкурс"],
  "ladder.whose": ["For the accounts of", "Для участников конкурса"],
  "ladder.new": ["A new ladder", "Новая лестница"],
  "ladder.name": ["Name, for its address", "Имя для адреса"],
  "ladder.title": ["Title, if you like", "Название, если нужно"],
  "ladder.closing.at": ["Closing time, if you like", "Время закрытия, если нужно"],
  "ladder.onlyHandIns": [
    "Only hand-ins, and no bots that connect from their authors' machines",
    "Только сданные боты, без тех, что подключаются с машин авторов",
  ],
  "ladder.create": ["Make the ladder", "Создать лестницу"],
  "ladder.badName": [
    "The name is 1 to 40 of a–z, 0–9, _ and -, such as spring-term.",
    "Имя состоит из латинских букв, цифр, знаков _ и -, не длиннее 40: например, spring-term.",
  ],
  "ladder.noRules": ["Choose one ruleset or more.", "Выберите хотя бы одни правила."],
  "ladder.badTime": [
    "Give both the date and the time, or neither.",
    "Укажите и дату, и время или оставьте поле пустым.",
  ],
});
