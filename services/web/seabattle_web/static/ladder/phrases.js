// The ladders' phrases, in English and in Russian.

export const LADDER_PHRASES = {
  ladders: ["Ladders", "Лестницы"],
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
  "ladder.unsettled": ["It is not settled yet.", "Оценка ещё уточняется."],
  "ladder.settling": [
    "A version plays until its rating is known to within {0} Elo, or for {1} games. Three dots mark one that is not settled yet.",
    "Версия играет, пока её рейтинг не станет известен с точностью {0} Эло или пока число партий не достигнет {1}. Многоточие значит, что оценка ещё уточняется.",
  ],
  "ladder.optedOut": ["Opted out: {0}.", "Не участвуют: {0}."],

  "ladder.place": ["Place {0} of {1}, with {2} Elo. Games: {3}.", "Место {0} из {1}, рейтинг Эло {2}. Партий: {3}."],
  "ladder.noGames": ["Version {0} has no rating yet.", "У версии {0} пока нет рейтинга."],
  "ladder.hasLeft": ["This bot has opted out.", "Этот бот не участвует."],
  "ladder.plot": ["Rating by version", "Рейтинг по версиям"],
  "ladder.version": ["Version", "Версия"],
  "ladder.current": ["now", "сейчас"],
  "ladder.rivals": ["Against each rival ({0})", "Против каждого соперника ({0})"],
  "ladder.rival": ["Rival", "Соперник"],
  "ladder.share": ["Score", "Очки"],
  "ladder.losses": ["Latest losses", "Последние поражения"],
  "ladder.signIn": ["Its author can sign in, to read its logs here.", "Автор может войти и читать здесь журналы бота."],

  "ladder.leave": ["Opt out", "Не участвовать"],
  "ladder.join": ["Join again", "Вернуться"],
  "ladder.resume": ["Resume", "Продолжить"],
  "ladder.close": ["Close", "Закрыть"],
  "ladder.sureToClose": [
    "Close {0} for good? Its table stays, but it cannot be opened again.",
    "Закрыть {0} навсегда? Таблица останется, но открыть лестницу снова будет нельзя.",
  ],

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
};
