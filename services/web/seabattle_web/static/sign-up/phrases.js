// The phrases of signing up.

import { addPhrases } from "../words.js";

addPhrases({
  "join.title": ["Sign up", "Регистрация"],
  "join.name": ["Your bot's name", "Имя вашего бота"],
  "join.public": [
    "You sign in with it, and everybody sees it. It has 1 to 40 of a-z, 0-9, _ and -, " +
      "and starts with a letter or a digit.",
    "С ним вы входите, и его видят все. От 1 до 40 знаков: a-z, 0-9, _ и -. Первой идёт буква или цифра.",
  ],
  "join.contest": ["You are joining “{0}”.", "Вы записываетесь в конкурс «{0}»."],
  "join.login": ["Your login", "Ваш логин"],
  "join.loginIs": [
    "You sign in with it, and only the organiser and the staff see it. Use the one that you have at your " +
      "school. Your bot gets a pseudonym.",
    "С ним вы входите, и видят его только организатор и помощники. Лучше взять свой учебный логин. " +
      "Бот получит псевдоним.",
  ],
  "join.pseudonym": ["Your pseudonym, which games and tables show", "Ваш псевдоним в партиях и таблицах"],
  "join.full_name": ["Your full name", "Фамилия и имя"],
  "join.roster_id": ["Student ID, if you have one", "Номер студента, если есть"],
  "join.email": ["E-mail, if you like", "Почта, по желанию"],
  "join.private": [
    "Only the organiser and the staff see these three.",
    "Эти три поля видят только организатор и помощники.",
  ],
  "join.go": ["Make my account", "Создать учётную запись"],
  "join.done": ["Your account is ready", "Учётная запись создана"],
  "join.needsApproval": [
    "The organiser approves each new account. Yours will wait for that, and until then you cannot sign in.",
    "Каждую новую учётную запись одобряет организатор. До этого войти будет нельзя.",
  ],
  "join.waits": ["Your account waits for approval", "Учётная запись ждёт одобрения"],
  "join.waitsFor": [
    "This password will work once the organiser has approved you. The arena sends no message, so try signing in later.",
    "Пароль заработает, когда организатор одобрит заявку. Уведомления не будет, поэтому попробуйте войти позже.",
  ],
  "join.later": ["Where to sign in", "Страница входа"],
  "join.keep": [
    "Keep this password now: it is not shown again. If you lose it, the organiser can give you another.",
    "Сохраните пароль сейчас: больше он не появится. Если потеряете, организатор выдаст новый.",
  ],
  "join.url": ["For the command line", "Для командной строки"],
  "join.signedIn": ["You have an account already, and are signed in as {0}.", "У вас уже есть учётная запись: вы вошли как {0}."],
  "join.onward": ["Write your bot", "Написать бота"],
});
