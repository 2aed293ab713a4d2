// The phrases of the section on students.

import { addPhrases } from "../../words.js";

addPhrases({
  "person.name": ["Account", "Учётная запись"],
  "person.title": ["Title", "Название"],
  "person.full_name": ["Full name", "ФИО"],
  "person.login": ["Login", "Логин"],
  "person.roster_id": ["ID", "Номер"],
  "person.email": ["E-mail", "Почта"],
  "person.team": ["Team", "Команда"],
  "person.one": ["One student", "Один участник"],
  "person.getsPseudonym": [
    "She signs in with this login, which stays private. Her account gets a pseudonym.",
    "С этим логином участник входит, и другие его не видят. Учётная запись получит псевдоним.",
  ],
  "person.add": ["Add", "Добавить"],

  "roster.title": ["A roster", "Список группы"],
  "roster.drop": ["Drop the roster here", "Перетащите список сюда"],
  "roster.what": [
    "A file from Moodle, Canvas, Google Forms or GitHub Classroom; a CSV, .xlsx or .ods; or a name on each line. " +
      "You see how it was read before anyone is added.",
    "Файл из Moodle, Canvas, Google Форм или GitHub Classroom, таблица CSV, .xlsx или .ods либо по имени в строке. " +
      "Сначала вы увидите, как он прочитан.",
  ],
  "roster.oneFile": ["Give one file, and no folder.", "Нужен один файл, не папка."],
  "roster.large": ["{0} is over the limit of 1 MiB for a roster.", "Файл {0} больше 1 МиБ, это предел для списка."],
  "roster.unreadable": [
    "The browser cannot read {0}. Choose it again.",
    "Браузер не может прочитать {0}. Выберите заново.",
  ],
  "roster.read": [
    "New: {0}. Registered already: {1}. Check the list before you add them.",
    "Новых: {0}. Уже есть: {1}. Проверьте список, прежде чем добавить.",
  ],
  "roster.known": ["registered", "уже есть"],
  "roster.isChanged": ["changed", "изменён"],
  "roster.changed": ["Changed: {0}", "Изменены: {0}"],
  "roster.missing": ["Not in this roster, and left as they are: {0}", "Нет в этом списке, останутся как есть: {0}"],
  "roster.same": ["The same person: correct her details", "Тот же человек: исправить данные"],
  "roster.different": ["Another person: make a new account", "Другой человек: создать новую учётную запись"],
  "roster.public": [
    "Accounts and titles are public. Only you and the staff see the rest.",
    "Учётные записи и названия видны всем, остальное только организатору и помощникам.",
  ],
  "roster.pseudonyms": [
    "This contest has points, so new accounts get pseudonyms. Those and titles are public, and only you and the staff see the rest.",
    "В конкурсе есть баллы, поэтому новые участники получают псевдонимы. Они и названия видны всем, остальное только организатору и помощникам.",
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
  "roster.team_column": ["Team (--team-column)", "Команда (--team-column)"],
  "roster.teamHow": [
    "A column headed “team” makes teams, unless you give none here. One headed “group” does so only if you choose it.",
    "Столбец «команда» создаёт команды, если не указать здесь none. Столбец «группа» создаёт их, только если его выбрать.",
  ],
  "roster.teams": ["Teams that it makes or adds to: {0}", "Новых и пополняемых команд: {0}"],
  "roster.joining": ["Who joins", "Кто войдёт"],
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

  "slip.account": ["In games you are", "В партиях вы"],
  "slip.typing": [
    "Type all the words, in order. A space will do for each dash.",
    "Наберите все слова по порядку, латинскими буквами. Вместо чёрточек можно ставить пробелы.",
  ],
  "slip.open": ["Hand in your bot at", "Сдавайте бота по адресу"],

  "link.title": ["A sign-up link", "Ссылка для регистрации"],
  "link.what": [
    "Whoever has it can make an account, and gets her own password.",
    "По ней любой может создать учётную запись и сам получить пароль.",
  ],
  "link.places": ["Places", "Мест"],
  "link.left": ["Places left: {0}.", "Осталось мест: {0}."],
  "link.approval": ["Each account waits for approval", "Каждая заявка ждёт одобрения"],
  "link.awaits": ["Whoever signs up waits for approval.", "Заявки по ней ждут одобрения."],
  "link.make": ["Make a link", "Создать ссылку"],
  "link.revoke": ["Revoke", "Отозвать"],
  "link.revokeIt": ["Revoke the link?", "Отозвать ссылку?"],
  "link.replaceIt": ["Replace the link?", "Заменить ссылку?"],
  "link.revoking": [
    "The present link stops working. The accounts that it made stay.",
    "Нынешняя ссылка перестанет работать. Созданные по ней учётные записи останутся.",
  ],

  "applicant.title": ["Waiting for approval: {0}", "Ждут одобрения: {0}"],
  "applicant.about": [
    "They typed these details themselves. Each has her password already, and it works once you approve her.",
    "Эти данные они указали сами. Пароли у них уже есть и заработают после одобрения.",
  ],
  "applicant.approve": ["Approve", "Одобрить"],
  "applicant.approveAll": ["Approve all", "Одобрить всех"],
  "applicant.approveThem": ["Approve all {0}?", "Одобрить все заявки ({0})?"],
  "applicant.refuse": ["Refuse", "Отклонить"],
  "applicant.refuseHer": ["Refuse {0}?", "Отклонить заявку: {0}?"],
  "applicant.refusing": [
    "Her details and her password are deleted. She can sign up again while the link works.",
    "Данные и пароль будут удалены. Пока ссылка работает, заявку можно подать снова.",
  ],

  "team.title": ["Teams: {0}", "Команд: {0}"],
  "team.about": [
    "Team-mates share one bot, its code and its grades. Each signs in with her own password.",
    "У команды один бот, общий код и общие оценки. Каждый входит со своим паролем.",
  ],
  "team.new": ["A new team", "Новая команда"],
  "team.label": ["Label, which is not public", "Название (не публикуется)"],
  "team.members": ["Members", "Состав"],
  "team.tooFew": ["Choose two students or more.", "Выберите хотя бы двух участников."],
  "team.make": ["Make the team", "Создать команду"],
  "team.makeIt": ["Make a team of {0}?", "Создать команду: {0}?"],
  "team.exists": [
    "There is such a team already, so they join it: {0}.",
    "Такая команда уже есть, и они войдут в неё: {0}.",
  ],
  "team.empty": ["It has no members, and enters nothing new.", "В ней никого нет, и играть она больше не будет."],
  "team.member": ["Student", "Участник"],
  "team.to": ["To the team", "В команду"],
  "team.add": ["Add", "Добавить"],
  "team.addIt": ["Add a student to {0}", "Добавить участника в команду {0}"],
  "team.move": ["Move", "Перевести"],
  "team.moveIt": ["Move a student out of {0}", "Перевести участника из команды {0}"],
  "team.takeOut": ["Take out", "Вывести"],
  "team.takeOutIt": ["Take a student out of {0}", "Вывести участника из команды {0}"],
  "team.relabel": ["Relabel", "Переименовать"],
  "team.relabelIt": ["A new label for {0}", "Новое название команды {0}"],
  "team.apart": [
    "Not all of them have the team's grade for {0}.",
    "Не у всех в ней командная оценка за {0}.",
  ],
  "team.together": ["Grade together", "Оценить вместе"],
  "team.togetherIt": ["Give the grade of {0} to all its members", "Поставить оценку команды {0} всем её участникам"],
  "team.regrade": ["Also regrade a closed assignment", "Пересмотреть и закрытые задания"],
  "team.regradeTogether": [
    "In one that you tick, the team's grade takes the place of a student's own.",
    "В отмеченных заданиях личную оценку заменит командная.",
  ],
  "team.regradeAlone": [
    "She keeps the grades that she has. In one that you tick, she is graded by her own hand-in instead.",
    "Прежние оценки сохранятся. В отмеченных заданиях участника оценят по его собственной работе.",
  ],
  // The arena's notices, each with an account and an assignment.
  "team.leaves_another": [
    "{0} leaves her present team, and can no longer read its work.",
    "{0} покинет нынешнюю команду и больше не увидит её работ.",
  ],
  "team.keeps_grade": [
    "{1} has closed, so {0} keeps her grade there, and does not get the team's.",
    "Задание «{1}» закрыто, поэтому {0} сохранит свою оценку и не получит командную.",
  ],
  "team.hand_in_stays_behind": [
    "In {1}, only the team's hand-ins will count, and not what {0} has handed in by herself.",
    "В задании «{1}» засчитываются только работы команды. Личная работа участника {0} не в счёт.",
  ],
  "team.takes_version": [
    "The team has nothing for {1}, so it takes the version of {0}, which is graded anew.",
    "Команда ничего не сдала по заданию «{1}», поэтому получит версию участника {0}. Её оценят заново.",
  ],
  "team.extension_stays_behind": [
    "The extension of {0} for {1} does not pass to the team, so give it one.",
    "{0}: продление по заданию «{1}» не переходит к команде. Продлите срок ей самой.",
  ],
  "team.has_nothing": [
    "The team's work no longer counts for {0}, who must hand in for {1} herself.",
    "{0}: работа команды больше не засчитывается. Задание «{1}» нужно сдать самостоятельно.",
  ],

  "class.title": ["The class: {0}", "Участников: {0}"],
  "class.pointsFirst": [
    "If you will give points, set the assignments before you add students. They then get pseudonyms, which keep their grades private.",
    "Если будут баллы, сначала назначьте задания. Тогда участники получат псевдонимы, и оценки не свяжут с их именами.",
  ],
  "class.search": ["Find", "Найти"],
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
    "She can no longer sign in, and leaves the ladders. Her work is kept, and Restore undoes this.",
    "Участник не сможет войти и покинет лестницы. Работы сохранятся, и его можно будет вернуть.",
  ],
  "class.removed": ["Removed", "Удалённые"],
  "class.restore": ["Restore", "Вернуть"],
  "class.erase": ["Erase", "Стереть"],
  "class.eraseHer": ["Erase {0} for good?", "Стереть {0} насовсем?"],
  "class.erasing": [
    "Her code, logs and private details are deleted, and this cannot be undone. Her signed games stay, with any title that she had in them, and so does any team's work.",
    "Код, журналы и личные данные будут стёрты, отменить это нельзя. Подписанные партии останутся, как и название в них и работы команды.",
  ],
  "class.edit": ["Edit", "Изменить"],
  "class.editHer": ["The details of {0}", "Данные участника {0}"],
  "class.save": ["Save", "Сохранить"],
  "class.titles": [
    "A title is public. An old one stays in the signed events of the tournaments and ladders that it has played in.",
    "Название видно всем. Прежнее останется в подписанных событиях уже сыгранных турниров и лестниц.",
  ],
  "class.shown": ["everybody sees the title “{0}”", "всем видно название «{0}»"],
  "class.namesShown": [
    "Some students' real names are public, as their bots' titles.",
    "Настоящие имена некоторых участников видны всем как названия их ботов.",
  ],
  "class.hideNames": ["Hide real names", "Скрыть имена"],
  "class.hideThem": ["Take those titles away?", "Убрать эти названия?"],

  "time.has": ["more time until {0}", "срок продлён до {0}"],
});
