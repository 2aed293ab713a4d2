// The My bot screen's phrases. What a compiler says stays in English.

import { addPhrases } from "../words.js";

addPhrases({
  "signIn.onlyShows": [
    "This address only shows games. Ask the organiser where to hand in a bot.",
    "По этому адресу партии можно только смотреть. Узнайте у организатора, куда сдавать бота.",
  ],
  "signIn.why": [
    "Write or hand in your bot, and the arena builds and plays it. The organiser gives you a name and a password.",
    "Напишите или сдайте бота, и арена соберёт и запустит его. Имя и пароль выдаёт организатор.",
  ],
  "signIn.url": [
    "If you were given a URL with a password in it, paste it whole into either field.",
    "Если вам выдали адрес с паролем внутри, вставьте его целиком в любое поле.",
  ],
  "signIn.organiser": [
    "The organiser signs in as “organiser”, with her token, and the staff by their own names.",
    "Организатор входит под именем «organiser» со своим токеном, а помощники — под своими именами.",
  ],
  "signIn.words": [
    "Between a password's words, spaces do as well as hyphens.",
    "Слова пароля можно разделять и дефисами, и пробелами.",
  ],
  "signIn.blank": ["Give both the name and the password.", "Введите и имя, и пароль."],

  "account.open": ["Open", "Открыть"],

  "change.drawn": [
    "The arena draws each password, so that none can be guessed. This will be your new one:",
    "Пароли составляет арена, чтобы их нельзя было угадать. Вот ваш будущий пароль:",
  ],
  "change.keep": [
    "Write it down or save it first, and then type it below from your copy. Until then the present one works.",
    "Сначала запишите или сохраните его, а потом введите ниже по своей записи. До тех пор действует текущий.",
  ],
  "change.present": ["Present password", "Текущий пароль"],
  "change.new": ["New password", "Новый пароль"],
  "change.ends": [
    "You will be signed out everywhere else, and so will a bot that has connected with the present password.",
    "На других устройствах придётся войти заново, а бот, подключённый с текущим паролем, будет отключён.",
  ],
  "change.go": ["Change my password", "Сменить пароль"],
  "change.differs": [
    "The new password must be the one shown above. Check your copy of it.",
    "Новый пароль должен совпадать с показанным выше. Проверьте свою запись.",
  ],
  "change.notMade": ["Your password has not changed.", "Пароль остался прежним."],
  "change.unsure": [
    "No answer came, so keep both passwords for now: one of them works. Press the button again, which does no " +
      "harm and settles it. If you must leave, try the new one first when you next sign in.",
    "Ответ не пришёл, поэтому пока храните оба пароля: один из них действует. Нажмите кнопку ещё раз: это " +
      "безопасно и всё прояснит. Если нужно уйти, при следующем входе сначала попробуйте новый.",
  ],
  "change.done": ["Your password is changed", "Пароль изменён"],
  "change.oldIsVoid": [
    "It is not shown again, and the old one no longer works. For the command line, your URL is now:",
    "Больше он не появится, а старый уже не действует. Ваш адрес для командной строки теперь такой:",
  ],

  "ownTeam.facts": ["“{0}”, which plays as @{1}. Members: {2}", "«{0}», она играет как @{1}. Участников: {2}"],
  "ownTeam.youAreIn": ["You are in the team {0}.", "Вы в команде {0}."],
  "ownTeam.sheIsIn": ["{1} is in the team {0}.", "{1} состоит в команде {0}."],
  "ownTeam.is": ["This is the team {0}.", "Это команда {0}."],
  "ownTeam.shared": [
    "What any of you hands in is the whole team's.",
    "Работа, которую сдаёт любой из вас, идёт в зачёт всей команде.",
  ],
  "ownTeam.forAll": ["A hand-in for the team counts for all its members.", "Работа команды идёт в зачёт всем в ней."],
  "ownTeam.aside": [
    "Below is what you handed in by yourself. New hand-ins are made on the team's screen.",
    "Ниже то, что вы сдавали самостоятельно. Новые работы сдаются на странице команды.",
  ],
  "ownTeam.open": ["The team's screen", "Страница команды"],
  "ownTeam.earlier": ["Your own earlier versions", "Ваши прежние личные версии"],
  "ownTeam.joined": [
    "You have just been put in a team. What you handed in by yourself does not count for it.",
    "Вас только что включили в команду. То, что вы сдавали самостоятельно, ей не засчитывается.",
  ],
  "ownTeam.left": [
    "You are no longer in the team @{0}, and cannot open its work.",
    "Вы больше не в команде @{0}, и её работы вам недоступны.",
  ],

  "send.drop": ["Drop your bot here", "Перетащите бота сюда"],
  "send.files": ["Choose files", "Выбрать файлы"],
  "send.folder": ["Choose a folder", "Выбрать папку"],
  "send.what": [
    "A source file, several files, a folder, a zip or a tar, of up to {0} MB. " +
      "Folders such as .git, .venv and node_modules are left out.",
    "Файл с кодом, несколько файлов, папка, zip или tar, до {0} МБ. " +
      "Папки вроде .git, .venv и node_modules пропускаются.",
  ],
  "send.reading": ["Reading the files…", "Читаем файлы…"],
  "send.sending": ["Sending {0}…", "Отправляем {0}…"],
  "send.busy": [
    "These files were not taken, since others were still being sent.",
    "Эти файлы не взяты: ещё отправлялись предыдущие.",
  ],
  "send.failed": ["Not handed in.", "Не сдано."],

  "unfit.large": [
    "{0} is over the limit of {1} MB. Leave out what the bot does not need, or zip it.",
    "Файл {0} больше {1} МБ. Уберите то, что боту не нужно, или сожмите в zip.",
  ],
  "unfit.largeTogether": [
    "Together these files are over the limit of {0} MB. Leave out what the bot does not need, or zip them.",
    "Вместе эти файлы больше {0} МБ. Уберите то, что боту не нужно, или сожмите их в zip.",
  ],
  "unfit.many": [
    "The limit of {0} files is passed at {1}. Leave out those that the bot does not need.",
    "Файлов больше {0}, счёт остановлен на {1}. Уберите те, что боту не нужны.",
  ],
  "unfit.empty": ["There are no files here to hand in.", "Здесь нет файлов, которые можно сдать."],
  "unfit.unreadable": [
    "The browser cannot read {0}. Choose it again, or zip it.",
    "Браузер не может прочитать {0}. Выберите заново или сожмите в zip.",
  ],

  "start.title": ["No bot yet?", "Бота ещё нет?"],
  "start.here": [
    "Write one here in the browser, from a starter that already plays. There is nothing to install.",
    "Напишите его прямо в браузере, начав с заготовки, которая уже играет. Ничего устанавливать не нужно.",
  ],
  "start.write": ["Write a bot", "Написать бота"],
  "start.shell": ["If you have installed seabattle on your computer", "Если seabattle установлен на вашем компьютере"],
  "start.starter": [
    "This command writes a folder with one that already plays:",
    "Эта команда создаст папку с ботом, который уже умеет играть:",
  ],
  "start.languages": [
    "The other languages are javascript, c, cpp, java and rust. For any other, give its commands in a bot.toml.",
    "Другие языки: javascript, c, cpp, java и rust. Для остальных укажите команды в файле bot.toml.",
  ],
  "start.then": [
    "Hand in that folder, with any data files beside the code. The arena builds and checks it, and then it plays.",
    "Сдайте эту папку; рядом с кодом могут лежать данные. Арена соберёт и проверит бота, и он начнёт играть.",
  ],

  "people.title": ["Games with people", "Партии с людьми"],
  "people.allow": [
    "Anybody may play against this bot on the Play screen",
    "Любой может сыграть с этим ботом в разделе «Играть»",
  ],
  "people.about": [
    "Such games are not rated. They show nobody its code or what it prints, and leave no log.",
    "Такие партии идут без рейтинга. Код и вывод бота в них никому не видны, и журнал не сохраняется.",
  ],
  "people.contestForbids": [
    "The contest forbids such games for now, whatever is chosen here.",
    "Сейчас в конкурсе такие партии запрещены, что бы здесь ни было выбрано.",
  ],
  "people.try": ["Play against it yourself", "Сыграть со своим ботом"],

  "latest.waiting": ["Version {0} is waiting for a worker…", "Версия {0} ждёт очереди…"],
  "latest.building": ["Version {0} is being built and checked…", "Версия {0} собирается и проверяется…"],
  "latest.accepted": ["✓ Version {0} is accepted", "✓ Версия {0} принята"],
  "latest.rejected": ["✗ Version {0} is rejected", "✗ Версия {0} отклонена"],
  "latest.same": ["These files are the same as version {0}.", "Эти файлы совпадают с версией {0}."],
  "latest.plays": ["Version {0} plays as @{1}.", "За @{1} играет версия {0}."],
  "latest.nonePlays": ["No version plays yet.", "Пока не играет ни одна версия."],

  "off.stays": ["Version {0} stays off the ladder {1}.", "Версия {0} не играет в лестнице {1}."],
  "off.failed": ["It failed its check under these rules: {0}.", "Она не прошла проверку по правилам: {0}."],
  "off.slow": [
    "It is too slow for the clocks there, under these rules: {0}.",
    "Ей не хватает времени по правилам: {0}.",
  ],
  "off.unclaimed": ["It does not claim these rules: {0}.", "В ней не заявлены правила: {0}."],
  "off.waits": [
    "Version {0} waits to be checked for the ladder {1}, and joins it if it passes.",
    "Версия {0} ждёт проверки для лестницы {1} и начнёт там играть, если пройдёт её.",
  ],
  "off.instead": ["Version {0} plays there.", "Там играет версия {0}."],

  "version.all": ["Versions", "Версии"],
  "version.number": ["Version {0}", "Версия {0}"],
  "version.waiting": ["waiting", "в очереди"],
  "version.building": ["building", "собирается"],
  "version.accepted": ["accepted", "принята"],
  "version.rejected": ["rejected", "отклонена"],
  "version.plays": ["plays", "играет"],
  "version.off": ["but not on {0}", "но не в {0}"],
  "version.otherLanguage": ["another language", "другой язык"],
  "version.from": ["From {0}. Files: {1}.", "Из {0}. Файлов: {1}."],
  "version.passed": ["Rules passed: {0}.", "Пройдены правила: {0}."],
  "version.edit": ["Edit", "Изменить"],
  "version.download": ["Download", "Скачать"],
  "version.choose": ["Use this one", "Выбрать"],

  "desk.opens": ["Hand-ins open on {0}.", "Приём работ начнётся: {0}."],
  "desk.open": ["Hand-ins are open, with no deadline.", "Приём работ открыт, срок не назначен."],
  "desk.until": ["Hand-ins are open until {0}.", "Приём работ открыт до {0}."],
  "desk.extended": ["The organiser has given more time, until {0}.", "Организатор продлил срок до {0}."],
  "desk.closed": ["Hand-ins closed on {0}.", "Приём работ закрыт: {0}."],
  "desk.forHer": [
    "The organiser and the staff can still hand in here.",
    "Организатор и помощники всё ещё могут сдать работу.",
  ],

  "counts.accepted": ["Version {0} counts so far.", "Пока в зачёт идёт версия {0}."],
  "counts.frozen": ["Version {0} counts.", "В зачёт идёт версия {0}."],
  "counts.waiting": ["Version {0} counts if it is accepted.", "Версия {0} пойдёт в зачёт, если будет принята."],
  "counts.rejected": ["No version counts: version {0} was rejected.", "В зачёте ничего нет: версия {0} отклонена."],
  "counts.gone": [
    "Version {0} would count, but its files are gone. Tell the organiser.",
    "В зачёт пошла бы версия {0}, но её файлы не сохранились. Сообщите организатору.",
  ],

  "own.nothingYet": ["Nothing is handed in yet.", "Пока ничего не сдано."],
  "own.nothing": ["Nothing was handed in.", "Ничего не сдано."],
  "own.handInAgain": ["Hand in one that can play it.", "Сдайте версию, которая с ними справится."],
  "own.byOrganiser": ["handed in by the staff, after the deadline", "сдана после срока организатором или помощником"],
  "own.alone": ["This is individual work, as @{0}.", "Это личная работа, под именем @{0}."],
  "own.inOtherTeam": ["This is the work of a former team, @{0}.", "Это работа прежней команды, @{0}."],
  "own.struck": [
    "Disqualified by a ruling, so no result here counts.",
    "Дисквалификация по решению жюри: результаты здесь не засчитываются.",
  ],
  "own.struckFrom": [
    "A ruling has disqualified this account from: {0}.",
    "Эта учётная запись дисквалифицирована решением жюри. Задания: {0}.",
  ],
  "own.struckFromAll": [
    "A ruling has disqualified this account.",
    "Эта учётная запись дисквалифицирована решением жюри.",
  ],
  "own.askWhy": ["Questions about it go to the organiser.", "С вопросами об этом обращайтесь к организатору."],
  "own.password": ["Change password", "Смена пароля"],
  "own.extended": ["extended for you", "продлён для вас"],
  "own.earned": ["{0} of {1}", "{0} из {1}"],
  "own.total": ["Points earned: {0} of {1}", "Набрано баллов: {0} из {1}"],
  "own.public": [
    "Anybody can work out the points of {0} from its games. To keep them to yourself, tell nobody that name.",
    "Баллы {0} любой может вычислить по партиям. Чтобы они остались при вас, никому не называйте это имя.",
  ],
  "own.trying": ["It is being tried on the checks of {0}…", "Пробуем её на проверках задания «{0}»…"],
  "own.wouldEarn": [
    "In the checks of {0} it would earn {1} of {2} points.",
    "В проверках задания «{0}» она набрала бы баллов: {1} из {2}.",
  ],
  "own.holds": [
    "The graded games are new ones, and the chance that they give the same is {0}.",
    "Зачётные партии будут новыми, и вероятность того же итога: {0}.",
  ],
  "own.preview": [
    "When tried, it won {0} of {1}. Its chance to pass is {2}.",
    "Побед при пробе: {0} из {1}. Вероятность пройти: {2}.",
  ],
  "own.over": ["over {0}", "больше {0}"],
  "own.under": ["under {0}", "меньше {0}"],
  "own.playing": ["The graded games are being played.", "Идут зачётные партии."],
  "own.won": ["It won {0} of {1}.", "Побед: {0} из {1}."],
  "own.replay": ["Replay the games", "Посмотреть партии"],
  "own.elo": ["Your final rating: {0}", "Ваш итоговый рейтинг: {0}"],
  "own.takenOff": ["The organiser has taken you off this ladder.", "Организатор снял вас с этой лестницы."],
  "own.career": ["Your results there", "Ваши результаты в ней"],
  "own.late": [
    "This version came after the closing round, so it is rated in matches of its own.",
    "Эта версия появилась после заключительного круга, поэтому её оценивают в отдельных матчах.",
  ],
  "own.match": ["Match {0}", "Матч {0}"],

  "staff.for": ["Hand in for", "Сдать по заданию"],
  "staff.ruleIt": ["Grade {0} again for {1}?", "Оценить {0} по заданию «{1}» заново?"],
  "staff.ruling": [
    "Her deadline has passed. If this version is accepted, it takes the frozen one's place, even if it earns less.",
    "Срок уже прошёл. Если эта версия будет принята, она заменит зафиксированную, даже если наберёт меньше.",
  ],
  "staff.had": [
    "Her present grade, {0}, is taken back, and stays only in the history.",
    "Нынешняя оценка ({0}) будет отозвана и останется только в истории.",
  ],
  "staff.team": ["This is so for every member of the team.", "Это коснётся всех участников команды."],
  "staff.rule": ["Grade her again", "Оценить заново"],

  "trial.all": ["Trials", "Пробные матчи"],
  "trial.what": [
    "A trial changes no rating, though anybody can watch its games. A new one ends the one before it.",
    "Пробный матч не меняет рейтинг, но его партии видны всем. Новый матч прерывает предыдущий.",
  ],
  "trial.own": ["Your side", "Ваша версия"],
  "trial.chosen": ["The one that plays", "Та, что играет"],
  "trial.rival": ["Rival", "Соперник"],
  "trial.games": ["Games", "Партий"],
  "trial.start": ["Start a trial", "Начать матч"],
  "trial.left": ["{0} left of {1} an hour", "осталось {0} из {1} в час"],
  "trial.pair": ["Version {0} against {1}", "Версия {0} против {1}"],
  "trial.ownPair": ["Version {0} against version {1}", "Версия {0} против версии {1}"],

  "games.won": ["Won", "Победа"],
  "games.lost": ["Lost", "Поражение"],
  "games.drawn": ["No winner", "Без победителя"],
  "games.rival": ["against {0}", "против {0}"],
  "games.number": ["game {0}", "партия {0}"],
  "games.replay": ["Replay", "Повтор"],
  "games.noLog": [
    "There is no log. The bot printed nothing, or did not run on the arena, or the log has given way to newer ones.",
    "Журнала нет. Бот ничего не напечатал, или работал не на арене, или журнал вытеснили более новые.",
  ],

  "offer.title": ["What this arena can run", "Что умеет запускать эта арена"],
  "offer.problem": ["This arena cannot run hand-ins now: {0}", "Сейчас арена не может запускать сданных ботов: {0}"],
  "offer.toolchains": ["Toolchains", "Языки"],
  "offer.rules": ["Rules to pass", "Правила для проверки"],
  "offer.anyLadder": ["Those of any one open ladder: {0}.", "Правила любой из открытых лестниц: {0}."],
  "offer.rulesAre": ["{0}. A bot.toml may name others.", "{0}. В bot.toml можно указать другие."],
  "offer.limits": ["Limits", "Лимиты"],
  "offer.limitsAre": [
    "Memory: {0} MB. Processes: {1}. Scratch files: {2} MB. A build: {3} s. No network.",
    "Память: {0} МБ. Процессов: {1}. Временные файлы: {2} МБ. Сборка: {3} с. Сети нет.",
  ],
  "offer.size": ["Size", "Размер"],
  "offer.sizeIs": ["Up to {0} MB and {1} files.", "До {0} МБ и до {1} файлов."],
  "offer.builtIns": ["Built-in bots", "Встроенные боты"],
  "offer.builtInsAllowed": ["seabattle_bots may be imported.", "seabattle_bots можно импортировать."],
  "offer.builtInsForbidden": ["seabattle_bots may not be imported.", "seabattle_bots импортировать нельзя."],
  "offer.packages": ["Python packages", "Пакеты Python"],
  "offer.installed": ["{0} installed", "установлено: {0}"],
});
