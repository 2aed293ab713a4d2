// The phrases that say whether a bot can be played, and why not.

import { addPhrases } from "../../words.js";

addPhrases({
  "rival.play": ["Play against it", "Сыграть с этим ботом"],
  "rival.cannot": ["{0} cannot be played now: {1}.", "Сыграть с {0} сейчас нельзя: {1}."],
  "whyNot.unknown": ["there is no such bot", "такого бота нет"],
  "whyNot.disqualified": ["disqualified", "дисквалификация"],
  "whyNot.idle": ["its author plays in a team, or the team is empty", "автор играет в команде или команда пуста"],
  "whyNot.contest": ["the contest forbids it", "это запрещено в конкурсе"],
  "whyNot.author": ["its author forbids it", "это запретил автор"],
  "whyNot.no_hand_in": [
    "it is busy or not connected for people, and has no accepted hand-in",
    "бот занят или не подключён для игры с людьми, а принятой версии нет",
  ],
  "whyNot.rules": ["it failed its check under these rules", "не пройдена проверка по этим правилам"],
  "whyNot.no_worker": ["no worker is up that can run it", "нет исполнителя, который может его запустить"],
  "whyNot.busy": ["it is busy with other people", "бот занят другими игроками"],
  "whyNot.full": ["all the arena's places are taken for now", "все места на арене пока заняты"],
});
