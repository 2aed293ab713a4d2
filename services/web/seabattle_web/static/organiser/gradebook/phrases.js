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
  "grades.annulled": ["annulled, so no places", "аннулирован, мест нет"],
  "grades.unfinished": ["not finished, so no places yet", "не завершён, мест пока нет"],
  "grades.download": ["Download as CSV", "Скачать в CSV"],
  "grades.handIn": ["Hand-in", "Работа"],
  "grades.rank": ["On the ladder", "На лестнице"],
  "grades.optedOut": ["opted out", "не участвует"],
  "grades.takenOff": ["taken off", "снят"],
  "grades.ofVersion": ["version {0}", "версия {0}"],
  "grades.place": ["Place", "Место"],
  "grades.withPoints": [
    "A dash marks points that are not final yet. The file also has ids, e-mail addresses, and each graded version's hash.",
    "Прочерк значит, что баллов пока нет. В файле есть также номера, почта и хеши оценённых версий.",
  ],
  "grades.more": ["Add a ladder's ratings or a tournament's places", "Добавить рейтинги лестницы или места в турнире"],
  "grades.own": ["by herself", "лично"],
  "grades.total": ["Total", "Всего"],
  "grades.asOf": [
    "These are old grades, as they stood after act No. {0} of the history.",
    "Это прежние оценки, какими они были после действия № {0} в истории.",
  ],
  "grades.now": ["Show the present ones", "Показать нынешние"],

  "site.for": ["Download for {0}", "Скачать для {0}"],
  "site.incomplete": ["Before you import it into {0}", "Перед импортом в {0}"],
  "site.download": ["Download it", "Скачать"],
  "site.unknown": [
    "These are left out, since {0} could not tell who they are: {1}. Under Students, give them what the others have.",
    "Эти участники пропущены, так как {0} их не узнает: {1}. Дополните их данные в разделе «Участники».",
  ],
  "site.shared": [
    "These are left out, since {0} would take two of them for one person: {1}.",
    "Эти участники пропущены, так как {0} примет двоих за одного: {1}.",
  ],
  "site.unfinished": [
    "Grades that are not final yet, and so are left blank: {0}. The import empties those cells in {1}.",
    "Оценок, которые ещё не выставлены и останутся пустыми: {0}. Импорт очистит эти ячейки в {1}.",
  ],
  "site.ungraded": [
    "These assignments have no grades yet, so the file leaves them out, and {1} keeps what it has for them: {0}.",
    "По этим заданиям оценок ещё нет, поэтому их нет и в файле, а в {1} они останутся как были: {0}.",
  ],
  "site.tooHigh": [
    "A new grade item in Moodle takes at most 100 points. First make one with a higher maximum for: {0}.",
    "Новый элемент оценивания в Moodle вмещает до 100 баллов. Сначала создайте элемент с большим максимумом для: {0}.",
  ],
  "site.moodle": [
    "Students in the file: {0}. In Moodle, open Grades, then Import. Set “Map from” to “{1}” and “Map to” to “{2}”, " +
      "and give each assignment's column a grade item.",
    "Участников в файле: {0}. В Moodle откройте «Оценки», затем «Импорт». Сопоставьте столбец «{1}» с полем «{2}», " +
      "а столбцы заданий с элементами оценивания.",
  ],
  "site.canvas": [
    "Students in the file: {0}. In Canvas, open Grades, then Import.",
    "Участников в файле: {0}. В Canvas откройте «Оценки», затем «Импорт».",
  ],
});
