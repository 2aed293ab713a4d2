// The phrases of a game's analysis.

import { addPhrases } from "../words.js";

addPhrases({
  "analysis.title": ["Analysis", "Разбор партии"],
  "analysis.noShots": ["No shot was fired, so there is nothing to analyse.", "Выстрелов не было, разбирать нечего."],
  "analysis.noMarks": ["No shot is marked.", "Ошибок не отмечено."],
  "analysis.previous": ["‹ Previous mark", "‹ Пред. ошибка"],
  "analysis.next": ["Next mark ›", "След. ошибка ›"],
  "analysis.odds": ["Odds on the boards", "Шансы на полях"],
  "analysis.hit": ["hit", "попал"],
  "analysis.chance": ["{0}, with a chance of {1}.", "{0}, шанс был {1}."],
  "analysis.noOdds": ["{0}, with no odds known.", "{0}, шанс не оценён."],
  "analysis.better": ["◇\u00a0{0} had {1}.", "◇\u00a0У\u00a0{0} было {1}."],
  "analysis.noBetter": ["No other cell was likelier.", "Лучшей клетки не было."],
  "analysis.chart": [
    "A chart of each move's chance of a hit, beside the best that there was",
    "График: шанс попасть на каждом ходу и лучший из возможных",
  ],
  "analysis.method": [
    "The chances are the admiral's estimates, from what the shooter knew then. A miss is marked if another cell was far likelier, but only the first time that this cell is passed over. That a cell could hold no ship is proved.",
    "Шансы оценивает «адмирал» по тому, что тогда знал стрелявший. Промах отмечен, если другая клетка была намного вернее, но только когда её упустили впервые. То, что в клетке не могло быть корабля, доказано.",
  ],

  "mark.mistake": ["Mistake", "Ошибка"],
  "mark.blunder": ["Blunder", "Грубая ошибка"],
  "mark.wasted": ["No ship could be there", "Там не могло быть корабля"],

  "chart.missed": ["a miss's chance", "шанс при промахе"],
  "chart.scored": ["a hit's", "при попадании"],
  "chart.best": ["the best", "лучший"],
  "chart.top": ["up to {0}", "до {0}"],

  "summary.whole": ["Whole game", "Вся партия"],
  "summary.shots": ["Shots", "Выстрелы"],
  "summary.hits": ["Hits", "Попадания"],
  "summary.expected": ["Expected hits", "Ожидалось попаданий"],
  "summary.chance": ["Mean chance", "Средний шанс"],
  "summary.best": ["Mean best chance", "Средний лучший шанс"],
  "summary.mistakes": ["Mistakes", "Ошибки"],
  "summary.blunders": ["Blunders", "Грубые ошибки"],
  "summary.wasted": ["Wasted shots", "Выстрелы впустую"],
  "summary.next": ["Go to the next. {0}: {1}", "Перейти к следующей. {0}: {1}"],
  "summary.gap": ["{0}: shots with no odds, {1}. {2}", "{0}: выстрелов без оценки — {1}. {2}"],
  "summary.rest": [
    "The expected hits are of the rest, which made {0}.",
    "Ожидаемые попадания посчитаны по остальным, а попаданий среди них: {0}.",
  ],
  "gap.rules": ["This fleet can lie in too many ways to weigh.", "У этого флота слишком много расстановок."],
  "gap.effort": ["They need more work than an analysis may take.", "Для них нужно слишком много вычислений."],
  "gap.tangle": ["The admiral could not explain the hits.", "«Адмирал» не смог объяснить попадания."],
});
