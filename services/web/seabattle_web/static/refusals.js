// What the page says of the arena's refusals, in English and in Russian.

/**
 * By status, for a refusal with no phrase of its own. {detail} is the arena's English.
 * @type {Record<string, string[]>}
 */
export const LEAD_INS = {
  401: [
    "Your session has ended, or the password has changed. Sign in again.",
    "Сеанс закончился, или сменился пароль. Войдите снова.",
  ],
  409: ["The arena cannot do this now: {detail}", "Сейчас арена не может этого сделать: {detail}"],
  413: [
    "A proxy in front of the arena refuses a file of this size. Tell the organiser.",
    "Прокси перед ареной не пропускает файл такого размера. Сообщите организатору.",
  ],
  422: ["The arena cannot use this: {detail}", "Арена не может это принять: {detail}"],
  429: ["Wait a little, and try again: {detail}", "Немного подождите и повторите: {detail}"],
  other: ["The arena refused: {detail}", "Арена отказала: {detail}"],
  trouble: ["The arena is in trouble: {detail}", "У арены неполадка: {detail}"],
  unanswered: [
    "No answer came, so this may or may not have been done. Try again: nothing will be done twice.",
    "Ответ не пришёл, поэтому неизвестно, выполнено ли это. Попробуйте ещё раз: дважды ничего не выполнится.",
  ],
};

/**
 * By the code that Python gives to `coded`, with its values in braces. {at} and {until} are moments.
 * @type {Record<string, string[]>}
 */
export const REFUSALS = {
  wrong_password: [
    "The name or the password is wrong. The organiser can give you a new password.",
    "Неверное имя или пароль. Организатор может выдать новый пароль.",
  ],
  too_many_passwords: [
    "Too many wrong passwords come from this address. Wait a little.",
    "С этого адреса слишком часто вводят неверный пароль. Немного подождите.",
  ],
  awaits_approval: [
    "Your password is right, but your account is waiting for the organiser's approval. Try again later.",
    "Пароль верный, но учётная запись ещё ждёт одобрения организатора. Попробуйте позже.",
  ],
  wrong_present_password: ["That is not your present password.", "Текущий пароль введён неверно."],
  password_not_suggested: [
    "The new password must be one that the arena has suggested.",
    "Новым паролем может быть только тот, что предложила арена.",
  ],
  cut_off: [
    "Your bot is cut off for flooding the arena, so only the staff can give you a new password.",
    "Ваш бот отключён за поток лишних сообщений, поэтому новый пароль выдаст только организатор или помощник.",
  ],
  not_yours: [
    "Only its authors and the staff may open {name}.",
    "Открыть {name} могут только авторы, организатор и помощники.",
  ],
  no_account: ["There is no account named {name}.", "Учётной записи {name} нет."],
  did_not_play: ["{name} did not play in this game.", "{name} в этой партии не играет."],
  name_taken: ["The name {name} is taken. Choose another.", "Имя {name} занято. Выберите другое."],
  name_removed: [
    "{name} was removed, and keeps the name. Press Restore under Removed, or choose another name.",
    "Участник {name} удалён, но имя остаётся за ним. Нажмите «Вернуть» в списке удалённых или выберите другое имя.",
  ],
  login_taken: ["{bot} has the login {login} already.", "Логин {login} уже есть у {bot}."],
  several_accounts: [
    "{name} could be any of these: {accounts}. Give the account with @ before it.",
    "Под {name} подходят несколько учётных записей: {accounts}. Укажите нужную со знаком @.",
  ],

  team_needs_members: ["A new team needs two members or more.", "В новой команде должно быть не меньше двух человек."],
  team_already: [
    "They are the team {bot} already, and a new one would not have its work. You can change its label instead.",
    "Они уже составляют команду {bot}, а у новой не было бы её работ. Вместо этого можно сменить название.",
  ],
  team_too_large: ["A team has at most {most} members.", "Участников в команде может быть не больше {most}."],
  team_in_team: ["{bot} is a team. Name its members instead.", "{bot} — это команда. Укажите её участников."],
  bad_team_label: ["A team's label needs a letter or a digit.", "В названии команды нужна буква или цифра."],
  team_has_no_password: [
    "{bot} is a team, and each of its members has a password of her own.",
    "{bot} — это команда, и у каждого её участника свой пароль.",
  ],
  team_is_not_removed: [
    "{bot} is a team. To break it up, take its members out.",
    "{bot} — это команда. Чтобы распустить её, выведите из неё участников.",
  ],
  in_team: [
    "{bot} is in the team {team}, whose versions count for her.",
    "{bot} состоит в команде {team}, поэтому в зачёт идут версии команды.",
  ],

  organiser_only: [
    "Only the organiser may do this, and not the staff.",
    "Это может сделать только организатор, но не его помощники.",
  ],
  not_your_contest: [
    "You are of the staff of {contest}, and this is not part of that contest.",
    "Вы помогаете вести конкурс {contest}, а это к нему не относится.",
  ],
  bad_staff_name: [
    "A name for the staff has 1 to {most} characters and no colon, and is not one that the arena keeps for itself.",
    "Имя помощника пишется без двоеточия и не совпадает со служебными именами арены. Знаков в нём от 1 до {most}.",
  ],
  staff_already: [
    "{name} is of the staff already. You can give her a new password.",
    "{name} уже есть среди помощников. Можно выдать новый пароль.",
  ],

  reason_needed: [
    "A ruling needs a reason, which only the staff can read.",
    "У решения должна быть причина. Её увидят только организатор и помощники.",
  ],
  in_another_team: [
    "{bot} is now in the team {team}, so nothing was changed.",
    "Участник {bot} теперь в команде {team}, поэтому ничего не изменено.",
  ],
  struck_from_all: [
    "{bot} is disqualified from the whole contest, so that is the ruling to undo.",
    "Участник {bot} дисквалифицирован во всём конкурсе, поэтому отменять нужно именно это решение.",
  ],
  version_or_undo: ["Choose the version that is to count.", "Выберите версию, которая пойдёт в зачёт."],
  which_assignment: ["Choose the assignment that it counts for.", "Выберите задание, в котором её засчитать."],
  still_open: [
    "Hand-ins are still open for {bot}, who can choose a version without a ruling.",
    "Для {bot} приём работ ещё открыт: версию можно выбрать и без решения жюри.",
  ],
  no_places_given: [
    "A trial, a person's game and a match of a ladder or a grading can be neither annulled nor played again.",
    "Пробный матч, партию человека, матч лестницы или проверки нельзя ни аннулировать, ни переиграть.",
  ],
  too_few_left: [
    "Too few of that tournament's bots can still play.",
    "Из ботов этого турнира играть могут слишком немногие.",
  ],
  had_programs: [
    "{bot} was a program on the machine that ran this tournament, so run its file there again.",
    "Бот {bot} был программой на машине, где шёл турнир, поэтому снова запустите файл турнира там.",
  ],

  wrong_link: ["This link is wrong, or the organiser has revoked it.", "Ссылка неверна, или организатор её отозвал."],
  no_places: [
    "This link has no places left. Ask the organiser for a new one.",
    "По этой ссылке мест не осталось. Попросите у организатора новую.",
  ],
  full_name_needed: [
    "Give your full name, which only the organiser and the staff see.",
    "Укажите фамилию и имя. Их увидят только организатор и помощники.",
  ],
  has_account: [
    "This ID or address has an account already. Ask the organiser for a new password.",
    "С этим номером или почтой уже есть учётная запись. Попросите у организатора новый пароль.",
  ],
  bad_login: ["A login is one word, with no colon.", "Логин пишется одним словом, без двоеточия."],
  name_empty: ["A name cannot be empty.", "Имя не может быть пустым."],
  name_space: [
    "“{name}” cannot be a name, since it has a space. Put _ or - in its place.",
    "«{name}» не годится как имя: в нём есть пробел. Замените его на _ или -.",
  ],
  name_character: [
    "“{name}” cannot be a name, since it has “{character}”. Use only the Latin letters a-z, digits, _ and -.",
    "«{name}» не годится как имя: в нём есть «{character}». Можно только латинские буквы a-z, цифры, _ и -.",
  ],
  name_start: [
    "“{name}” cannot be a name. It must start with a letter or a digit.",
    "«{name}» не годится как имя. Оно должно начинаться с буквы или цифры.",
  ],
  name_long: [
    "A name has at most 40 characters, and this one has {length}.",
    "В имени не больше 40 знаков, а в этом {length}.",
  ],
  bad_details: [
    "A name, a login, an ID or an address is one line of at most {most} characters.",
    "Имя, логин, номер и почта занимают по одной строке. Знаков в ней не больше {most}.",
  ],
  too_many_sign_ups: [
    "Too many are signing up from this address. Wait a little.",
    "С этого адреса слишком много регистраций. Немного подождите.",
  ],

  contest_exists: ["There is a contest of that name already.", "Конкурс с таким именем уже есть."],
  no_history: [
    "{contest} has no history yet, since it has had no account and no deadline.",
    "У конкурса {contest} пока нет истории: в нём не было ни участников, ни срока.",
  ],
  no_points: [
    "There are no points to import. Only an assignment with checks or a ladder gives them.",
    "Импортировать нечего: баллы даёт только задание с проверками или лестницей.",
  ],
  nothing_graded: [
    "No grade is final yet, so there is nothing to import.",
    "Окончательных оценок пока нет, поэтому импортировать нечего.",
  ],
  bad_house_rules: [
    "House rules are plain text of at most {most} characters.",
    "Регламент пишется простым текстом. Знаков в нём не больше {most}.",
  ],
  no_identifiers: [
    "Moodle finds a student by her e-mail, username or ID number, and no account has one. Add Moodle's own roster.",
    "Moodle ищет студента по почте, логину или номеру, а их ни у кого нет. Добавьте список, выгруженный из Moodle.",
  ],
  other_contest: ["{bot} is in another contest.", "{bot} участвует в другом конкурсе."],
  assignment_twice: ["Two assignments have the same name.", "У двух заданий одно и то же имя."],
  opens_after_deadline: [
    "An assignment must open before its deadline.",
    "Задание должно открываться раньше своего срока.",
  ],
  out_of_range: ["The value of {key} goes from {low} to {high}.", "Значение {key} должно быть от {low} до {high}."],
  uneven_games: [
    "A check's games are shared evenly by its {rulesets} rulesets, so give {games}.",
    "Партии проверки делятся поровну между правилами ({rulesets}), поэтому укажите {games}.",
  ],
  terms_are_frozen: [
    "{assignment} has frozen its versions, so its rules, clocks and points cannot change. Reopen it first.",
    "Версии в задании {assignment} зафиксированы: правила, время и баллы менять нельзя. Сначала откройте его снова.",
  ],
  deadline_is_frozen: [
    "{assignment} has frozen its versions. To move its deadline, reopen it.",
    "Версии в задании {assignment} зафиксированы. Чтобы перенести срок, откройте его снова.",
  ],
  needs_deadline: [
    "Without a deadline {assignment} would never be graded, so give a new one.",
    "Без срока задание {assignment} не будет оценено, поэтому назначьте новый.",
  ],
  not_open_yet: ["Hand-ins open on {at}.", "Приём работ ещё не начался. Начало: {at}."],
  other_is_due_first: [
    "{assignment} is due first, so a hand-in is for that now. It counts for later ones too.",
    "Сейчас принимается задание {assignment}: его срок раньше. Эта работа пойдёт в зачёт и для следующих.",
  ],
  has_ladder: [
    "{assignment} has a ladder already, which is {ladder}.",
    "У задания {assignment} уже есть лестница: {ladder}.",
  ],
  closes_with_assignment: [
    "This ladder closes by itself after the deadline of {assignment}.",
    "Эта лестница закроется сама после срока задания {assignment}.",
  ],
  round_is_needed: [
    "This ladder gives points, so it needs its closing round. You can give that fewer games.",
    "Эта лестница даёт баллы, поэтому нужен заключительный круг. Число партий в нём можно уменьшить.",
  ],

  closed: [
    "Hand-ins closed on {at}. The organiser can give more time.",
    "Приём работ закрыт: {at}. Организатор может продлить срок.",
  ],
  no_deadline: ["There is no deadline, so nobody needs more time.", "Срок не назначен, поэтому продлевать нечего."],
  extension_too_early: [
    "More time must end after everybody's deadline, which is {at}.",
    "Продление должно кончаться позже общего срока: {at}.",
  ],
  too_many_hand_ins: [
    "An account may hand in {most} times a minute. Wait a little.",
    "Лимит сдач в минуту: {most}. Немного подождите.",
  ],
  hand_ins_a_day: [
    "An account may hand in or go back to a version {most} times a day. You may again from {until}, or ask the staff.",
    "Лимит сдач и возвратов к версии в сутки: {most}. Снова можно будет с {until}. Если срочно, обратитесь к организатору.",
  ],
  too_many_builds: [
    "Your earlier versions are still being built. Wait for one of them.",
    "Предыдущие версии ещё собираются. Дождитесь одной из них.",
  ],
  hand_in_overtaken: ["A newer hand-in has taken this one's place.", "Эту работу вытеснила более новая."],
  not_accepted: [
    "Version {number} is not accepted, and so cannot play.",
    "Версия {number} не принята и не может играть.",
  ],
  cannot_run: [
    "This arena cannot run hand-ins now: {problem}",
    "Сейчас арена не может запускать сданных ботов: {problem}",
  ],
  empty_file: [
    "{file} is empty. Save the bot, and send it again.",
    "Файл {file} пуст. Сохраните бота и отправьте ещё раз.",
  ],
  unknown_archive: [
    "{file} is a {kind} archive, which the arena cannot open. Use zip or tar.",
    "Арена не открывает архивы {kind}, такие как {file}. Нужен zip или tar.",
  ],
  damaged_archive: [
    "{file} is damaged, or is no archive. Pack it again as a zip or a tar.",
    "Файл {file} повреждён или не является архивом. Упакуйте заново в zip или tar.",
  ],
  encrypted_archive: [
    "{file} is encrypted. Pack it again without a password.",
    "Архив {file} зашифрован. Упакуйте его без пароля.",
  ],
  too_many_files: [
    "{file} has more than {most} files. Leave out those that the bot does not need.",
    "Файлов в {file} больше {most}. Уберите те, что боту не нужны.",
  ],
  too_large_unpacked: [
    "Unpacked, {file} passes the limit of {mb} MB at {path}. Leave out large files.",
    "В распакованном виде {file} больше {mb} МБ, счёт остановлен на {path}. Уберите большие файлы.",
  ],

  trial_games: ["A trial has 1 to {most} games.", "Число партий в пробном матче: от 1 до {most}."],
  no_hand_in: [
    "@{name} has no accepted hand-in, which a trial needs on both sides.",
    "У @{name} нет принятой работы, а для пробного матча она нужна обеим сторонам.",
  ],
  cannot_play: [
    "@{bot} no longer plays. Choose another rival.",
    "@{bot} больше не играет. Выберите другого соперника.",
  ],
  too_many_trials: [
    "An account may start {most} trials an hour. Try again in {minutes} min.",
    "Лимит пробных матчей в час: {most}. Повторите через {minutes} мин.",
  ],
  trials_a_day: [
    "An account's trials and runs may store {mb} MB a day. Try fewer games or a smaller board, or wait until {until}.",
    "Пробные матчи и запуски могут занять не больше {mb} МБ в сутки. Возьмите меньше партий или поле поменьше либо подождите до {until}.",
  ],
  too_many_runs: [
    "An account may run its draft {most} times an hour. Try again in {minutes} min.",
    "Лимит запусков черновика в час: {most}. Повторите через {minutes} мин.",
  ],
  no_run: ["The arena no longer has that run. Start a new one.", "Этого запуска на арене уже нет. Начните новый."],
  draft_changed: [
    "The draft has just been changed elsewhere. Look at it, and try again.",
    "Черновик только что изменили в другом месте. Посмотрите на него и повторите.",
  ],
  no_earlier_draft: ["There is no earlier draft to bring back.", "Прежнего черновика нет."],
  empty_draft: ["The draft has no files.", "В черновике нет файлов."],
  bad_file_name: [
    "A bot's file cannot be named “{path}”. Use a name like aim.py or tools/aim.py.",
    "Файл бота не может называться «{path}». Подойдёт имя вроде aim.py или tools/aim.py.",
  ],
  file_and_folder: [
    "{path} would be both a file and a folder. Rename one of them.",
    "{path} оказался бы и файлом, и папкой. Переименуйте что-то одно.",
  ],
  draft_file_too_large: [
    "{path} is over the editor's limit of {kb} kB for a file.",
    "Файл {path} больше предела редактора: {kb} кБ.",
  ],
  too_many_draft_files: ["A draft may have {most} files.", "Предельное число файлов в черновике: {most}."],
  draft_too_large: [
    "A draft may have {mb} MB of files, of which {text_mb} MB are text. Hand a larger bot in as a zip.",
    "Черновик вмещает {mb} МБ файлов, из них {text_mb} МБ текста. Бота побольше сдайте zip-архивом.",
  ],
  too_many_saves: [
    "The draft is being saved too often. Wait a little.",
    "Черновик сохраняется слишком часто. Немного подождите.",
  ],
  trials_busy: [
    "The arena plays {most} trials at once. Try again in a minute.",
    "Арена уже играет столько пробных матчей, сколько может: {most}. Повторите через минуту.",
  ],

  too_many_games: [
    "A tournament may have {most} games, and this one has {games}.",
    "Лимит партий в турнире: {most}, а в этом их {games}.",
  ],
  too_many_rounds: [
    "Without a rematch, a Swiss of {bots} bots has 1 to {most} rounds.",
    "Без повторных встреч туров может быть от 1 до {most}, так как ботов {bots}.",
  ],
  paused_already: ["It is paused already.", "Турнир уже на паузе."],
  not_paused: ["It is not paused.", "Турнир не на паузе."],
  withdrawn_already: ["{name} is withdrawn already.", "Бот {name} уже снят."],
  no_final_places: [
    "That tournament has not finished, so it gives no places.",
    "Этот турнир не завершён, поэтому мест в нём нет.",
  ],
  ladder_taken: [
    "There is a ladder named {name} already. Choose another name.",
    "Лестница {name} уже есть. Выберите другое имя.",
  ],
  ladder_closed: ["The ladder {name} is closed.", "Лестница {name} закрыта."],
  ladder_frozen: [
    "Hand-ins are closed, so only the organiser can now change who is on the ladder.",
    "Приём работ закрыт, поэтому состав лестницы может менять только организатор.",
  ],
  returns_a_day: [
    "An account may come back to ladders {most} times a day. You may again from {until}, or ask the staff.",
    "Лимит возвращений на лестницу в сутки: {most}. Снова можно будет с {until}. Если срочно, обратитесь к организатору.",
  ],
  closing_time_passed: ["That closing time has passed.", "Это время закрытия уже прошло."],
  closing_games: [
    "The closing round may have {least} to {most} games for each bot.",
    "В заключительном круге на каждого бота может быть партий: от {least} до {most}.",
  ],

  game_not_over: ["Only a finished game can be analysed.", "Разобрать можно только оконченную партию."],
  analyses_busy: [
    "Too many games are waiting to be analysed. Try again in a minute.",
    "Слишком много партий ждёт разбора. Попробуйте через минуту.",
  ],
  analysis_too_long: [
    "This game cannot be analysed in the {seconds} s that an analysis may take.",
    "Эту партию не разобрать за время, отведённое на разбор: {seconds} с.",
  ],

  guests_off: ["The organiser has turned guests' games off.", "Организатор отключил партии для гостей."],
  guest_games: [
    "Too many games: a guest may have {most} unfinished. Finish or withdraw one.",
    "Слишком много неоконченных партий, лимит: {most}. Доиграйте или отмените одну.",
  ],
  not_offered: ["{name} cannot be played now.", "Сыграть с {name} сейчас нельзя."],
  guest_hand_in_games: [
    "You are playing against a hand-in already. Finish or resign that game first.",
    "Вы уже играете со сданным ботом. Сначала доиграйте или сдайте ту партию.",
  ],
  address_hand_in_games: [
    "Guests on your network may have {most} games against hand-ins at once. Wait for one to end, or play a built-in.",
    "Лимит одновременных партий со сданными ботами для вашей сети: {most}. Подождите или сыграйте со встроенным ботом.",
  ],
  guests_busy: [
    "Guests are playing as many games as the arena allows. Try again later.",
    "Гости уже играют столько партий, сколько позволяет арена. Попробуйте позже.",
  ],
  address_games_a_day: [
    "Guests at one address may start {most} games a day. You can play again from {until}.",
    "Лимит партий в сутки для гостей с одного адреса: {most}. Снова играть можно будет с {until}.",
  ],
  guest_games_a_day: [
    "All guests together may start {most} games a day. You can play again from {until}.",
    "Лимит партий в сутки для всех гостей вместе: {most}. Снова играть можно будет с {until}.",
  ],
  seats_taken: ["Both seats are taken.", "Оба места уже заняты."],
  game_started: ["This game has started, so resign it instead.", "Партия уже началась, поэтому её можно только сдать."],
};
