// The organiser's and sign-up's phrases, in English and in Russian. What the arena says stays in English.

export const ORGANISER_PHRASES = {
  organiser: ["Organiser", "Организатору"],
  "organiser.students": ["Students", "Участники"],
  "organiser.hand-ins": ["Hand-ins", "Приём работ"],
  "organiser.tournaments": ["Tournaments", "Турниры"],
  "organiser.gradebook": ["Gradebook", "Ведомость"],
  "organiser.ladders": ["Ladders", "Лестницы"],
  "ask.leave": ["Not now", "Не сейчас"],

  "token.onlyShows": [
    "This address only shows games. A contest is run from one that has a gateway, as “seabattle serve all” does.",
    "По этому адресу партии можно только смотреть. Для конкурса нужен шлюз, например «seabattle serve all».",
  ],
  "token.why": [
    "Here you add a class, set a deadline, run tournaments and take the grades.",
    "Здесь можно добавить участников, назначить срок, провести турниры и получить ведомость.",
  ],
  "token.label": ["The organiser's token", "Токен организатора"],
  "token.where": ["This command prints it, on the arena's machine:", "Его печатает эта команда на машине арены:"],
  "token.wrong": ["That is not this arena's token.", "Это не токен этой арены."],
  "token.lapsed": ["You are no longer signed in as the organiser.", "Сеанс организатора закончился."],

  "address.ownMachine": [
    "You opened this page as {0}, which works on this machine alone. " +
      "Open it at the address that students will use before you give anything out.",
    "Страница открыта по адресу {0}, он работает только на этой машине. " +
      "Прежде чем раздавать, откройте её по адресу, которым будут пользоваться участники.",
  ],
  "csv.semicolons": [
    "With semicolons, for a spreadsheet that writes a half as 0,5",
    "С точкой с запятой: для таблиц, где половина пишется как 0,5",
  ],

  "person.name": ["Account", "Учётная запись"],
  "person.title": ["Title", "Название"],
  "person.full_name": ["Full name", "ФИО"],
  "person.roster_id": ["ID", "Номер"],
  "person.email": ["E-mail", "Почта"],
  "person.one": ["One student", "Один участник"],
  "person.add": ["Add", "Добавить"],
  "person.taken": ["{0} is registered already.", "Учётная запись {0} уже есть."],

  "roster.title": ["A roster", "Список группы"],
  "roster.drop": ["Drop the roster here", "Перетащите список сюда"],
  "roster.choose": ["Choose a file", "Выбрать файл"],
  "roster.what": [
    "A CSV file from Moodle, Canvas, Google Forms, GitHub Classroom or a spreadsheet, or a name on each line. " +
      "You see how it was read before anyone is added.",
    "Файл CSV из Moodle, Canvas, Google Форм, GitHub Classroom или таблицы, либо по имени в строке. " +
      "Сначала вы увидите, как он прочитан.",
  ],
  "roster.oneFile": ["Give one file, and no folder.", "Нужен один файл, не папка."],
  "roster.large": ["{0} is over the limit of 1 MiB for a roster.", "Файл {0} больше 1 МиБ, это предел для списка."],
  "roster.unreadable": [
    "The browser cannot read {0}. Choose it again.",
    "Браузер не может прочитать {0}. Выберите заново.",
  ],
  "roster.read": [
    "New: {0}. Registered already: {1}. Nobody has been added yet.",
    "Новых: {0}. Уже есть: {1}. Пока никто не добавлен.",
  ],
  "roster.known": ["registered", "уже есть"],
  "roster.public": [
    "Accounts and titles are public. Only you see the rest.",
    "Учётные записи и названия видны всем, остальное только вам.",
  ],
  "roster.columns": ["Choose other columns", "Выбрать другие столбцы"],
  "roster.columnsHow": [
    "Give a column's heading, or its number from 1.",
    "Укажите заголовок столбца или его номер, считая с 1.",
  ],
  "roster.name_column": ["Account (--name-column)", "Учётная запись (--name-column)"],
  "roster.title_column": ["Title (--title-column)", "Название (--title-column)"],
  "roster.id_column": ["ID (--id-column)", "Номер (--id-column)"],
  "roster.full_name_column": ["Full name (--full-name-column)", "ФИО (--full-name-column)"],
  "roster.again": ["Read it again", "Прочитать заново"],
  "roster.add": ["Add them", "Добавить всех"],
  "roster.added": ["Added: {0}.", "Добавлено: {0}."],
  "roster.halfWay": [
    "It stopped after {0} of them: {1}. Their passwords are above. Add the roster again for the rest.",
    "Обработано только строк: {0}. Причина: {1}. Их пароли выше. Добавьте список ещё раз для остальных.",
  ],

  "passwords.new": ["New passwords: {0}", "Новые пароли: {0}"],
  "passwords.only": [
    "These are the only copies, and they go when you reload the page or sign out. Save or print them first.",
    "Это единственные копии. Они исчезнут, если обновить страницу или выйти, поэтому сохраните или распечатайте их.",
  ],
  "passwords.csv": ["Save as CSV", "Сохранить в CSV"],
  "passwords.print": ["Print slips", "Распечатать карточки"],
  "passwords.forget": ["Put them away", "Убрать"],
  "passwords.forgetThem": ["Put the passwords away for good?", "Убрать пароли насовсем?"],
  "slip.open": ["Hand in your bot at", "Сдавайте бота по адресу"],

  "link.title": ["A sign-up link", "Ссылка для регистрации"],
  "link.what": [
    "Whoever has it can make an account, and gets her own password.",
    "По ней любой может создать учётную запись и сам получить пароль.",
  ],
  "link.places": ["Places", "Мест"],
  "link.left": ["Places left: {0}.", "Осталось мест: {0}."],
  "link.make": ["Make a link", "Создать ссылку"],
  "link.revoke": ["Revoke", "Отозвать"],
  "link.revokeIt": ["Revoke the link?", "Отозвать ссылку?"],
  "link.replaceIt": ["Replace the link?", "Заменить ссылку?"],
  "link.revoking": [
    "The present link stops working. The accounts that it made stay.",
    "Нынешняя ссылка перестанет работать. Созданные по ней учётные записи останутся.",
  ],

  "class.title": ["The class: {0}", "Участников: {0}"],
  "class.search": ["Find", "Найти"],
  "class.none": ["nothing handed in", "ничего не сдано"],
  "class.late": ["late", "после срока"],
  "class.identical": ["identical to {0}", "совпадает с {0}"],
  "class.reset": ["New password", "Новый пароль"],
  "class.resetAll": ["New passwords for these", "Новые пароли всем в списке"],
  "class.resetHer": ["A new password for {0}?", "Новый пароль для {0}?"],
  "class.resetThem": ["New passwords for all {0}?", "Новые пароли для всех в списке ({0})?"],
  "class.resetting": [
    "The old password stops working at once. Hand-ins stay.",
    "Старый пароль сразу перестанет работать. Сданные версии останутся.",
  ],
  "class.remove": ["Remove", "Удалить"],
  "class.removeHer": ["Remove {0}?", "Удалить {0}?"],
  "class.removing": [
    "The account, its hand-ins and its logs are deleted for good. Its games stay.",
    "Учётная запись, её версии и журналы будут удалены насовсем. Партии останутся.",
  ],

  "time.more": ["More time", "Продление"],
  "time.for": ["More time for {0}", "Продлить срок для {0}"],
  "time.until": ["Until", "До"],
  "time.give": ["Give it", "Продлить"],
  "time.has": ["more time until {0}", "срок продлён до {0}"],
  "time.takeBack": ["Take it back", "Отменить"],
  "time.zone": ["In your browser's time zone, {0}.", "В часовом поясе вашего браузера: {0}."],
  "time.how": [
    "Once there is a deadline, give it beside a student's name, under Students.",
    "Когда срок назначен, его можно продлить рядом с именем в разделе «Участники».",
  ],

  "desk.deadline": ["Deadline", "Срок сдачи"],
  "desk.what": [
    "Once hand-ins close, students can neither hand in nor go back to an older version. You still can, for them.",
    "После закрытия участники не могут ни сдать работу, ни вернуться к прежней версии. Вы можете сделать это за них.",
  ],
  "desk.close": ["Close hand-ins now", "Закрыть приём сейчас"],
  "desk.reopen": ["Open hand-ins again", "Снова открыть приём"],
  "desk.set": ["Set the deadline", "Назначить срок"],
  "desk.clear": ["No deadline", "Без срока"],

  "code.title": ["Everyone's code", "Код всех участников"],
  "code.tally": [
    "Accepted: {0}. Not accepted: {1}. Nothing handed in: {2}.",
    "Принято: {0}. Не принято: {1}. Не сдано: {2}.",
  ],
  "code.download": ["Download as a zip", "Скачать в zip"],
  "code.what": [
    "A folder for each student, with the version that played at her deadline, or else her last try.",
    "По папке на участника: версия, игравшая на момент срока, а если такой нет, то последняя попытка.",
  ],
  "identical.title": ["Identical hand-ins", "Одинаковые работы"],
  "identical.what": [
    "Their files have the same contents, whatever their names and reports. An unchanged starter bot counts too.",
    "У файлов одно и то же содержимое, без учёта имён и отчётов. Сюда попадёт и нетронутая заготовка бота.",
  ],
  "identical.none": ["No two students have handed in the same files.", "Одинаковых работ нет."],
  "identical.version": ["Version", "Версия"],
  "identical.at": ["Handed in", "Сдана"],
  "identical.counts": ["counts", "в зачёте"],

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

  "grades.what": [
    "A row for every student, those who handed in nothing included. " +
      "The file also has ids, e-mail addresses, intervals, and times in {0}.",
    "По строке на каждого, включая тех, кто ничего не сдал. " +
      "В файле есть также номера, почта, интервалы и время в поясе {0}.",
  ],
  "grades.ladder": ["Ladder", "Лестница"],
  "grades.none": ["none", "нет"],
  "grades.download": ["Download as CSV", "Скачать в CSV"],
  "grades.handIn": ["Hand-in", "Работа"],
  "grades.rank": ["On the ladder", "На лестнице"],
  "grades.place": ["Place", "Место"],

  "join.title": ["Sign up", "Регистрация"],
  "join.revoked": [
    "This link is wrong, or the organiser has revoked it.",
    "Ссылка неверна, или организатор её отозвал.",
  ],
  "join.full": [
    "This link has no places left. Ask the organiser for a new one.",
    "По этой ссылке мест не осталось. Попросите у организатора новую.",
  ],
  "join.name": ["Your bot's name", "Имя вашего бота"],
  "join.public": [
    "You sign in with it, and everybody sees it. It has 1 to 40 of a-z, 0-9, _ and -.",
    "С ним вы входите, и его видят все. От 1 до 40 знаков: a-z, 0-9, _ и -.",
  ],
  "join.full_name": ["Your full name", "Фамилия и имя"],
  "join.roster_id": ["Student ID, if you have one", "Номер студента, если есть"],
  "join.email": ["E-mail, if you like", "Почта, по желанию"],
  "join.private": ["Only the organiser sees these three.", "Эти три поля видит только организатор."],
  "join.go": ["Make my account", "Создать учётную запись"],
  "join.done": ["Your account is ready", "Учётная запись создана"],
  "join.keep": [
    "Keep this password now: it is not shown again. If you lose it, the organiser can give you another.",
    "Сохраните пароль сейчас: больше он не появится. Если потеряете, организатор выдаст новый.",
  ],
  "join.url": ["For the command line", "Для командной строки"],
  "join.onward": ["Hand in a bot", "Сдать бота"],
};
