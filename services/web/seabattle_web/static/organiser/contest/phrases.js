// The phrases of a contest's form.

import { addPhrases } from "../../words.js";

addPhrases({
  "form.edit": ["Change the contest", "Настройки конкурса"],
  "form.publicPage": ["The contest's public page", "Открытая страница конкурса"],
  "form.name": ["Name, for its address", "Имя для адреса"],
  "form.contestTitle": ["The contest's title", "Название конкурса"],
  "form.challenges": [
    "People may play against its hand-ins, unless an author forbids that",
    "Люди могут играть со сданными ботами, если автор не запретил",
  ],
  "form.zone": ["Time zone", "Часовой пояс"],
  "form.public": [
    "The times below are in this zone. All that is here is public.",
    "Время ниже указано в этом поясе. Всё, что здесь записано, видно всем.",
  ],
  "form.publicNew": [
    "The times below are in this zone. All that is here is public, and a contest cannot be renamed or deleted.",
    "Время ниже указано в этом поясе. Всё, что здесь записано, видно всем, а конкурс нельзя переименовать или удалить.",
  ],
  "form.badName": [
    "“{0}” cannot be a name. Use 1 to 40 of a–z, 0–9, _ and -, and put the rest in the title.",
    "«{0}» не годится как имя. Нужно от 1 до 40 латинских букв, цифр, знаков _ и -, остальное запишите в название.",
  ],
  "form.badZone": [
    "There is no time zone “{0}”. Choose one from the list.",
    "Часового пояса «{0}» нет. Выберите из списка.",
  ],
  "form.noRules": [
    "{0} has checks or a ladder, so choose its rules.",
    "В задании {0} есть проверки или лестница, поэтому выберите правила.",
  ],

  "form.assignmentName": ["Short name", "Короткое имя"],
  "form.title": ["Title, if you like", "Название, если нужно"],
  "form.opens": ["Opens, if not at once", "Начало, если не сразу"],
  "form.frozen": [
    "Its versions are frozen, so only its title can change. To change more, open it again under Hand-ins.",
    "Версии зафиксированы, поэтому менять можно только название. Для остального снова откройте приём работ.",
  ],
  "form.addAssignment": ["Add an assignment", "Добавить задание"],
  "form.removeAssignment": ["Remove this assignment", "Убрать это задание"],

  "form.play": ["Rules and clocks", "Правила и время"],
  "form.otherRules": ["Other rules", "Другие правила"],
  "form.move": ["Seconds a move", "Секунд на ход"],
  "form.game": ["Seconds a game", "Секунд на партию"],
  "form.gameIs": [
    "If you leave it empty, a game has 0.1 s of thinking for each cell of the board.",
    "Если не указать, на партию даётся по 0,1 с за каждую клетку поля.",
  ],
  "form.builtIns": ["Hand-ins may import the built-in bots", "В работах можно импортировать встроенных ботов"],

  "form.checks": ["Checks", "Проверки"],
  "form.checksAre": [
    "A check gives its points to each bot that wins so many games against a built-in.",
    "Проверка даёт баллы каждому боту, который выиграет у встроенного нужное число партий.",
  ],
  "form.check": ["Check {0}", "Проверка {0}"],
  "form.games": ["Games", "Партий"],
  "form.wins": ["Wins needed", "Нужно побед"],
  "form.points": ["Points", "Баллов"],
  "form.remove": ["Remove", "Убрать"],
  "form.addCheck": ["Add a check", "Добавить проверку"],

  "luck.little": [
    "A bot that wins over {1} of its games nearly always passes, and one under {0} nearly always fails.",
    "Бот с долей побед выше {1} почти всегда проходит, а ниже {0} почти никогда.",
  ],
  "luck.few_games": [
    "Luck would decide: a bot that wins {0} to {1} of its games may pass or fail. Give it more games.",
    "Решать будет удача: бот с долей побед от {0} до {1} может и пройти, и не пройти. Увеличьте число партий.",
  ],
  "luck.level": [
    "Luck would decide: a bot as good as {2} may pass or fail. Ask for well under or well over half.",
    "Решать будет удача: бот, равный {2}, может и пройти, и не пройти. Требуйте заметно меньше или больше половины.",
  ],
  "luck.no_loss": [
    "Luck would decide: one unlucky game fails even a very good bot. Allow a few losses.",
    "Решать будет удача: одна неудачная партия подведёт даже очень сильного бота. Разрешите несколько поражений.",
  ],

  "form.ladder": ["Ladder", "Лестница"],
  "form.hasLadder": ["It has a ladder of its own", "У задания есть своя лестница"],
  "form.marksAre": [
    "After the last deadline it plays a closing round. A bot earns the points of the best built-in that it ends above.",
    "После последнего срока играется заключительный круг. Бот получает баллы за лучшего встроенного, которого обошёл.",
  ],
  "form.above": ["Above {0}", "Выше {0}"],
  "form.closingGames": ["Closing games a bot", "Партий в круге на бота"],

  "form.make": ["Make the contest", "Создать конкурс"],
  "form.save": ["Save", "Сохранить"],
  "form.saved": ["Saved.", "Сохранено."],
  "form.saveIt": ["Save it like this?", "Сохранить в таком виде?"],
  "form.saveAnyway": ["Save it so", "Всё равно сохранить"],
  "form.discard": ["Discard my changes", "Отменить правки"],
  "form.discardIt": ["Discard your changes?", "Отменить правки?"],
  "form.discarding": [
    "All that you have typed since the last save is lost.",
    "Всё, что вы ввели после сохранения, пропадёт.",
  ],

  "notice.none": ["none", "не назначен"],
  "notice.dropped": [
    "{0} is dropped. Its extensions are lost, and any ladder of its own closes. Hand-ins stay.",
    "Задание {0} будет убрано. Его продления пропадут, а лестница, если она есть, закроется. Работы останутся.",
  ],
  "notice.newLadder": [
    "The rules or clocks of {0} change, so its ladder closes, and its ratings no longer count.",
    "В задании {0} меняются правила или время, поэтому его лестница закроется, а её рейтинги не пойдут в зачёт.",
  ],
  "notice.kept": [
    "{0} is left out here, but is kept, since it has frozen its versions.",
    "Задания {0} здесь нет, но оно останется: его версии уже зафиксированы.",
  ],
  "notice.deadline_stays": [
    "The deadline of {0} has been moved under Hand-ins, and stays: {1}. Change it there.",
    "Срок задания {0} переносили в разделе «Приём работ», и он останется прежним: {1}. Меняйте его там.",
  ],
  "notice.deadline_has_passed": [
    "The deadline of {0} has passed: {1}. It closes at once, and its versions are frozen.",
    "Срок задания {0} уже прошёл: {1}. Приём сразу закроется, и версии будут зафиксированы.",
  ],
  "notice.never_graded": [
    "{0} has no deadline, so it is graded only once you close it.",
    "У задания {0} нет срока, поэтому его оценят, только когда вы закроете приём.",
  ],
  "notice.few_closing_games": [
    "In {0}, luck would decide the ladder's points: equal bots can end over 70 Elo apart. Give it 200 closing games or more.",
    "В задании {0} баллы за лестницу решит удача: равные боты могут разойтись более чем на 70 Эло. Нужно от 200 партий в заключительном круге.",
  ],
  "notice.names_are_public": [
    "Anybody can work out points from the games, and some accounts here have no pseudonym.",
    "По партиям любой может вычислить баллы, а у некоторых участников нет псевдонима.",
  ],

  "house.title": ["House rules", "Регламент"],
  "house.about": [
    "Your own rules, such as what help is allowed. They are plain text, and anybody can read them.",
    "Ваши собственные правила: например, какая помощь разрешена. Это простой текст, и он виден всем.",
  ],
  "house.save": ["Publish the rules", "Опубликовать регламент"],
  "house.saved": ["The house rules are published.", "Регламент опубликован."],
  "house.unsaved": ["Your changes are not published yet.", "Изменения ещё не опубликованы."],
  "house.public": ["As everybody sees them", "Как его видят все"],
  "house.replaceThem": ["Replace the house rules?", "Заменить регламент?"],
  "house.replace": ["Replace them", "Заменить"],
  "house.emptying": [
    "The contest will have none, and the present text is not kept.",
    "Регламента не будет, и нынешний текст не сохранится.",
  ],
  "house.overtaken": [
    "Somebody has changed them since you began. Her text, below, will be lost.",
    "Пока вы писали, регламент изменил кто-то другой. Его текст, приведённый ниже, пропадёт.",
  ],
});
