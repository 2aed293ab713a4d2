// The phrases of the kit's own parts, and those that most of its screens share.

import { addPhrases } from "../words.js";

addPhrases({
  "ask.leave": ["Not now", "Не сейчас"],
  "ask.reason": ["Reason, if you like", "Причина, если нужно"],
  "ask.reasonNeeded": ["Reason", "Причина"],
  "ask.reasonIs": [
    "The history keeps it, and only the organiser and the staff see it.",
    "Она останется в истории, и видят её только организатор и помощники.",
  ],

  "list.more": ["{0} and {1} more", "{0} и ещё {1}"],

  "time.zone": ["In your browser's time zone, {0}.", "В часовом поясе вашего браузера: {0}."],

  "signIn.name": ["Name or login", "Имя или логин"],
  "signIn.password": ["Password", "Пароль"],
  "signIn.go": ["Sign in", "Войти"],
  "signIn.noCookie": [
    "This browser blocks our cookie. Allow it in order to sign in.",
    "Браузер не принимает наш cookie. Разрешите его, чтобы войти.",
  ],
  "signIn.as": ["Signed in as {0}", "Вы вошли как {0}"],
  "signIn.out": ["Sign out", "Выйти"],
  "signIn.unsaved": ["Your latest changes are not saved", "Последние изменения не сохранены"],
  "signIn.unsavedGo": [
    "Signing out deletes them from this browser. To keep them, stay, and save or copy them in the editor.",
    "При выходе они будут удалены из этого браузера. Если они нужны, останьтесь и сохраните или скопируйте их в редакторе.",
  ],
  "signIn.discard": ["Delete them and sign out", "Удалить их и выйти"],

  "password.show": ["Show", "Показать"],
  "password.hide": ["Hide", "Скрыть"],

  "account.name": ["Account", "Учётная запись"],
  "account.malformed": [
    "An account's name has 1 to 40 of a-z, 0-9, _ and -, and starts with a letter or a digit.",
    "В имени учётной записи от 1 до 40 знаков: a-z, 0-9, _ и -. Первой идёт буква или цифра.",
  ],

  "row.log": ["Log", "Журнал"],
});
