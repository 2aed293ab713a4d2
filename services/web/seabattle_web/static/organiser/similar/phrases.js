// The phrases of hand-ins that are alike. They say what was found, and never what it means.

import { addPhrases } from "../../words.js";

addPhrases({
  "similar.innocent": [
    "Likeness can have innocent causes, such as a tutorial, a library or work together that you allowed. Read the code, and ask its authors.",
    "У сходства бывают безобидные причины: общий учебник, библиотека или совместная работа, которую вы разрешили. Прочтите код и поговорите с авторами.",
  ],
  "similar.how": [
    "The share is how much of one bot's own code is also in the other. Names, comments and layout make no difference. The starters, and code that most of the class has, are left out.",
    "Доля показывает, какая часть собственного кода одной работы есть и в другой. Имена, комментарии и оформление не учитываются, как и заготовки и код, который есть у большинства.",
  ],
  "similar.comparing": ["Comparing the hand-ins…", "Сравниваем работы…"],
  "similar.compared": [
    "Versions compared: {0} of this contest, {1} of others, and the built-in bots.",
    "Сравнено версий: {0} из этого конкурса, {1} из других, а также встроенные боты.",
  ],
  "similar.none": ["No two are much alike.", "Заметно похожих работ нет."],
  "similar.more": ["More pairs", "Ещё пары"],
  "similar.unlisted": ["Pairs not listed, none more alike than these: {0}.", "Не показано пар, похожих не больше этих: {0}."],
  "similar.struck": ["Disqualified: {0}", "Дисквалификация: {0}"],
  "similar.open": ["Side by side", "Сравнить"],
  "similar.all": ["All pairs", "Все пары"],

  "similar.both": ["{0} and {1}", "{0} и {1}"],
  "similar.inContest": ["{0} (in {1})", "{0} (конкурс {1})"],
  "similar.builtIn": ["{0} (built-in)", "{0} (встроенный)"],
  "similar.first": ["Of these two versions, that of {0} was handed in first.", "Из этих двух версий раньше сдана версия {0}."],
  "similar.share": ["{0} of one bot's own code is also in the other.", "{0} собственного кода одной работы есть и в другой."],
  "similar.version": ["version {0}", "версия {0}"],
  "similar.codeOf": ["The code of {0}", "Код: {0}"],
  "similar.passage": ["Passage {0} of {1}", "Фрагмент {0} из {1}"],
  "similar.previous": ["Previous passage", "Предыдущий фрагмент"],
  "similar.next": ["Next passage", "Следующий фрагмент"],
  "similar.reason": ["The code is like that of {0}: {1} in common.", "Код похож на код {0}: совпадает {1}."],
  "similar.withheld": [
    "This code belongs to another contest, so only the organiser can see it.",
    "Этот код относится к другому конкурсу, поэтому его видит только организатор.",
  ],
  "similar.noLonger": [
    "These two are not a pair now. One of them may have handed in another version.",
    "Сейчас этой пары нет в списке. Возможно, кто-то из них сдал другую версию.",
  ],

  "uncompared.partly": ["Too large or too odd to be compared in full: {0}", "Слишком большие или необычные, сравнены не целиком: {0}"],
  "uncompared.unread": ["In no language that can be compared: {0}", "На языке, который сравнить нельзя: {0}"],
  "uncompared.common": ["Hardly any code but what many others have too: {0}", "Почти весь код есть и у многих других: {0}"],
  "uncompared.little": ["Too little code of their own to compare: {0}", "Слишком мало своего кода для сравнения: {0}"],
});
