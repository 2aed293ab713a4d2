// The phrases of the organiser's frame, and those that its sections share.

import { addPhrases } from "../words.js";

addPhrases({
  "organiser.new": ["A new contest", "Новый конкурс"],
  "organiser.onlyMakes": ["Only the organiser can make a contest.", "Создать конкурс может только организатор."],
  "organiser.forStaff": ["Staff", "Помощнику"],
  "organiser.allAssignments": ["All", "Все"],
  "organiser.contest": ["Assignments", "Задания"],
  "organiser.students": ["Students", "Участники"],
  "organiser.hand-ins": ["Hand-ins", "Приём работ"],
  "organiser.similar": ["Similar code", "Похожий код"],
  "organiser.tournaments": ["Tournaments", "Турниры"],
  "organiser.jury": ["Jury", "Жюри"],
  "organiser.gradebook": ["Gradebook", "Ведомость"],
  "organiser.staff": ["Staff", "Помощники"],
  "organiser.history": ["History", "История"],
  "organiser.disk": ["Disk", "Диск"],
  "organiser.doctor": ["Doctor", "Диагностика"],
  "organiser.ladders": ["Ladders", "Лестницы"],

  "troubles.failure": ["The arena cannot work until this is mended.", "Арена не сможет работать, пока это не исправлено."],
  "troubles.warning": ["The arena's machine needs attention.", "Машина арены требует внимания."],
  "troubles.cure": ["See the cure", "Как исправить"],

  "token.onlyShows": [
    "This address only shows games. A contest is run from one that has a gateway, as “seabattle serve all” does.",
    "По этому адресу партии можно только смотреть. Для конкурса нужен шлюз, например «seabattle serve all».",
  ],
  "token.why": [
    "Here you add a class, set its assignments, run tournaments and take the grades.",
    "Здесь можно добавить участников, назначить задания, провести турниры и получить ведомость.",
  ],
  "token.role": ["Who you are", "Кто вы"],
  "token.organiser": ["I am the organiser", "Я организатор"],
  "token.staff": ["I am one of the staff", "Я помощник"],
  "token.name": ["Your name", "Ваше имя"],
  "token.fromOrganiser": [
    "The organiser gives you these, and a new password if you lose it.",
    "Имя и пароль выдаёт организатор. Он же выдаст новый пароль взамен потерянного.",
  ],
  "token.student": [
    "That is a student's account. It hands in under My bot.",
    "Это учётная запись участника. Работы сдают в разделе «Мой бот».",
  ],
  "token.label": ["The organiser's token", "Токен организатора"],
  "token.where": ["This command prints it, on the arena's machine:", "Его печатает эта команда на машине арены:"],
  "token.wrong": ["That is not this arena's token.", "Это не токен этой арены."],
  "token.lapsed": ["You are no longer signed in.", "Сеанс закончился."],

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

  "class.none": ["nothing handed in", "ничего не сдано"],
  "class.late": ["late", "после срока"],
  "class.gone": ["its files are gone", "файлы не сохранились"],
  "class.struck": ["disqualified", "дисквалификация"],
  "class.struckFrom": ["disqualified from {0}", "дисквалификация в {0}"],
  "class.whose": ["Student or team", "Участник или команда"],

  "time.more": ["More time", "Продление"],
  "time.for": ["More time for {0}", "Продлить срок: {0}"],
  "time.student": ["Student", "Участник"],
  "time.until": ["Until", "До"],
  "time.give": ["Give it", "Продлить"],
  "time.common": ["Everybody's deadline for {0} is {1}.", "Общий срок задания «{0}»: {1}."],
  "time.team": ["Her whole team gets this time: {0}.", "Срок продлевается всей команде: {0}."],
  "time.past": [
    "That time has passed, so only what was handed in before it counts.",
    "Это время уже прошло, поэтому в зачёт пойдёт только сданное раньше.",
  ],

  "ruling.grades": [
    "This takes back the frozen versions and the points of these accounts ({0}): {1}. They are graded again after " +
      "their deadline. A version that stays the same keeps its games, and the history keeps the old points.",
    "Зафиксированные версии и баллы будут отозваны у этих участников ({0}): {1}. После срока их оценят заново. " +
      "У прежней версии останутся те же партии, а старые баллы сохранятся в истории.",
  ],
  "ruling.versions": [
    "The versions that count will no longer be frozen for these accounts ({0}): {1}.",
    "Зачётные версии перестанут быть зафиксированными у этих участников ({0}): {1}.",
  ],
  "ruling.ladder": [
    "A closing round that has begun is not played again. A new version is rated against its table, and moves nobody else.",
    "Начатый заключительный круг не переигрывается. Новую версию оценят по его таблице, и других это не затронет.",
  ],
  "ruling.gone": [
    "The version that would count has lost its files, for these accounts: {0}.",
    "У этих участников не сохранились файлы версии, которая пойдёт в зачёт: {0}.",
  ],
  "ruling.points": ["points for {0} go from {1} to {2}.", "баллов за «{0}» было {1}, станет {2}."],
  "ruling.ungraded": ["“not graded yet”", "«ещё не оценено»"],
  "ruling.noPoints": ["Nobody's points change now.", "Сейчас ничьи баллы не изменятся."],
  "ruling.unread": [
    "Nothing is changed yet. Read this, and press again to go on.\n{0}",
    "Пока ничего не изменено. Прочитайте и нажмите ещё раз, чтобы продолжить.\n{0}",
  ],
  "ruling.news": [
    "Nothing is changed yet. This takes back the frozen versions and any points of {0}. Press again to go on.",
    "Пока ничего не изменено. Версии и баллы будут отозваны у этих участников: {0}. Чтобы продолжить, нажмите ещё раз.",
  ],
});
