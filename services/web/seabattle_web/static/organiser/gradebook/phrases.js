// The phrases of the gradebook.

import { addPhrases } from "../../words.js";

addPhrases({
  "grades.what": [
    "A row for every student, those who handed in nothing included. " +
      "The file also has ids, e-mail addresses, intervals, and times in {0}.",
    "По строке на каждого, включая тех, кто ничего не сдал. " +
      "В файле есть также номера, почта, интервалы и время в поясе {0}.",
  ],
  "grades.ladder": ["Ladder", "Лестница"],
  "grades.none": ["none", "нет"],
  "grades.cancelled": ["cancelled, so no places", "отменён, мест нет"],
  "grades.unfinished": ["not finished, so no places yet", "не завершён, мест пока нет"],
  "grades.download": ["Download as CSV", "Скачать в CSV"],
  "grades.handIn": ["Hand-in", "Работа"],
  "grades.rank": ["On the ladder", "На лестнице"],
  "grades.optedOut": ["opted out", "не участвует"],
  "grades.takenOff": ["taken off", "снят"],
  "grades.ofVersion": ["version {0}", "версия {0}"],
  "grades.place": ["Place", "Место"],
});
