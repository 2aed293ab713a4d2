// The phrases of the section on the staff.

import { addPhrases } from "../../words.js";

addPhrases({
  "helpers.about": [
    "They sign in by name, and may do in “{0}” all that the organiser may, grades and rulings included. They cannot " +
      "erase an account, change the staff, or manage any other contest. The history says who did what.",
    "Помощники входят под своими именами и могут в конкурсе «{0}» то же, что организатор, вплоть до оценок и решений " +
      "жюри. Им нельзя стирать учётные записи, менять состав помощников и вести другие конкурсы. " +
      "В истории видно, кто что сделал.",
  ],
  "helpers.name": ["Name, to sign in with", "Имя для входа"],
  "helpers.appoint": ["Appoint", "Назначить"],
  "helpers.passwordOf": ["The password of {0}", "Пароль: {0}"],
  "helpers.how": [
    "She opens {0}, chooses “{1}”, and gives the name “{2}”.",
    "Нужно открыть {0}, выбрать «{1}» и указать имя «{2}».",
  ],
  "helpers.only": [
    "This is the only copy, and it goes when you leave this section.",
    "Это единственная копия. Она исчезнет, когда вы уйдёте из этого раздела.",
  ],
  "helpers.putAway": ["Put it away", "Убрать"],
  "helpers.reset": ["New password", "Новый пароль"],
  "helpers.resetHer": ["A new password for {0}?", "Выдать новый пароль: {0}?"],
  "helpers.resetDoes": [
    "The old password stops working at once, and she is signed out.",
    "Старый пароль сразу перестанет работать, а начатые сеансы закончатся.",
  ],
  "helpers.dismiss": ["Dismiss", "Отстранить"],
  "helpers.dismissHer": ["Dismiss {0}?", "Отстранить помощника {0}?"],
  "helpers.dismissDoes": [
    "She is signed out, and cannot sign in again. What she has done stands, and the history keeps her name. " +
      "Any students' passwords that she made still work.",
    "Помощник больше не сможет войти. Его действия останутся в силе, а имя в истории. " +
      "Выданные им пароли участников продолжат работать.",
  ],
});
