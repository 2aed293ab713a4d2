// The phrases of the organiser's frame, and those that its sections share.

import { addPhrases } from "../words.js";

addPhrases({
  "organiser.students": ["Students", "Участники"],
  "organiser.hand-ins": ["Hand-ins", "Приём работ"],
  "organiser.tournaments": ["Tournaments", "Турниры"],
  "organiser.gradebook": ["Gradebook", "Ведомость"],
  "organiser.ladders": ["Ladders", "Лестницы"],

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

  "csv.semicolons": [
    "With semicolons, for a spreadsheet that writes a half as 0,5",
    "С точкой с запятой: для таблиц, где половина пишется как 0,5",
  ],

  "class.none": ["nothing handed in", "ничего не сдано"],
  "class.late": ["late", "после срока"],
  "class.gone": ["its files are gone", "файлы не сохранились"],

  "time.more": ["More time", "Продление"],
});
