// The phrases of the jury. A ruling has its button, the question (`It`), and what it `Does`.

import { addPhrases } from "../../words.js";

const [DISQUALIFY, REINSTATE] = [
  ["Disqualify", "Дисквалифицировать"],
  ["Lift the disqualification", "Снять дисквалификацию"],
];

addPhrases({
  "jury.about": [
    "A ruling changes no game, and can be undone. Tables and grades follow it at once. " +
      "Everybody sees that it was made, and only the organiser and the staff see why.",
    "Решение жюри не меняет партий, и его можно отменить. Таблицы и оценки сразу пересчитываются. " +
      "Само решение видно всем, а причина только организатору и помощникам.",
  ],
  "jury.standing": ["Rulings that stand", "Действующие решения"],
  "jury.undo": ["Undo", "Отменить"],
  "jury.already": ["This is so already, and nothing will change.", "Это уже так, и ничего не изменится."],

  "jury.from": ["From", "Где"],
  "jury.whole": ["the whole contest", "во всём конкурсе"],
  "jury.disqualify": DISQUALIFY,
  "jury.disqualifyWho": ["Disqualify {0}?", "Дисквалифицировать: {0}?"],
  "jury.disqualifyIt": ["Disqualify {0} from the whole contest?", "Дисквалифицировать во всём конкурсе: {0}?"],
  "jury.disqualifyDoes": [
    "The account gets 0 in every assignment, and enters nothing new. Ladders and tournaments are worked out " +
      "again without it, and say in public that it was struck.",
    "Учётная запись получит 0 за все задания и больше нигде не будет играть. Лестницы и турниры пересчитают " +
      "без неё, и все увидят, что она исключена.",
  ],
  "jury.disqualifyIn": DISQUALIFY,
  "jury.disqualifyInIt": ["Disqualify {0} from {1}?", "Дисквалифицировать в задании «{1}»: {0}?"],
  "jury.disqualifyInDoes": [
    "The account gets 0 in this assignment, and everybody can see that it was struck. " +
      "Any ladder that the assignment has is worked out again without it.",
    "Учётная запись получит 0 за это задание, и все увидят, что она исключена. " +
      "Если у задания есть лестница, её пересчитают без этой записи.",
  ],
  "jury.notHerTeam": [
    "This is for her alone: her team, {0}, plays on and keeps its points. To strike them all, disqualify the team.",
    "Решение касается только этого участника: команда {0} продолжит играть и сохранит баллы. " +
      "Чтобы исключить всех, дисквалифицируйте команду.",
  ],
  "jury.playsOn": [
    "It goes on playing in {0}, though it gets no place. To stop that, withdraw it under Tournaments.",
    "Бот продолжит играть в {0}, но места не получит. Снять его можно в разделе «Турниры».",
  ],
  "jury.reinstate": REINSTATE,
  "jury.reinstateIt": [
    "Lift the disqualification of {0} from the whole contest?",
    "Снять дисквалификацию во всём конкурсе: {0}?",
  ],
  "jury.reinstateDoes": ["The account gets its points and places back.", "Учётной записи вернутся баллы и места."],
  "jury.stillStruck": [
    "Its disqualification from {0} is another ruling, and stands.",
    "Дисквалификация в задании «{0}» — отдельное решение, и оно остаётся в силе.",
  ],
  "jury.reinstateIn": REINSTATE,
  "jury.reinstateInIt": ["Lift the disqualification of {0} from {1}?", "Снять дисквалификацию в задании «{1}»: {0}?"],
  "jury.reinstateInDoes": [
    "The account gets its points back in this assignment, and its place on any ladder there.",
    "Учётной записи вернутся баллы за это задание и место на его лестнице, если она есть.",
  ],

  "jury.annulOne": ["Annul a tournament", "Аннулировать турнир"],
  "jury.noTournament": ["This contest has no tournament to annul.", "В этом конкурсе нечего аннулировать."],
  "jury.annul": ["Annul", "Аннулировать"],
  "jury.annulIt": ["Annul {0}?", "Аннулировать турнир {0}?"],
  "jury.annulDoes": [
    "It gives no places, on its page or in the gradebook, and says in public that it is annulled. Its games stay.",
    "У него не будет мест ни на его странице, ни в ведомости, и все увидят, что он аннулирован. Партии останутся.",
  ],
  "jury.goesOn": [
    "It is still being played, and this does not stop it. To do that, cancel it under Tournaments.",
    "Турнир ещё идёт, и это его не остановит. Отменить его можно в разделе «Турниры».",
  ],
  "jury.uphold": ["Lift the annulment", "Восстановить турнир"],
  "jury.upholdIt": ["Lift the annulment of {0}?", "Восстановить турнир {0}?"],
  "jury.upholdDoes": ["Its places stand again.", "Его места снова будут в силе."],

  "jury.countOther": ["Count another version", "Засчитать другую версию"],
  "jury.noneClosed": [
    "No assignment has closed yet, so each student still chooses her version herself.",
    "Закрытых заданий ещё нет, и каждый участник пока выбирает версию сам.",
  ],
  "jury.version": ["Version", "Версия"],
  "jury.counts": ["counts now", "сейчас в зачёте"],
  "jury.noVersion": ["There is no other accepted version.", "Других принятых версий нет."],
  "jury.versionsOf": ["The hand-ins of {0}", "Сданные работы: {0}"],
  "jury.count": ["Count it", "Засчитать"],
  "jury.countIt": ["Count version {2} of {0} for {1}?", "Засчитать версию {2} в задании «{1}»: {0}?"],
  "jury.countDoes": [
    "It is graded in place of the one that counts now, and may earn less.",
    "Её оценят вместо той, что сейчас в зачёте, и баллов может стать меньше.",
  ],
  "jury.uncount": ["Count the earlier one", "Вернуть прежнюю"],
  "jury.uncountIt": [
    "Take back the choice of a version for {0} in {1}?",
    "Отменить выбор версии в задании «{1}»: {0}?",
  ],
  "jury.uncountDoes": [
    "What counted before the staff chose or handed in a version counts again, with the games and points that it had.",
    "В зачёт снова пойдёт то, что было до выбора или сдачи версии за участника, с прежними партиями и баллами.",
  ],
});
