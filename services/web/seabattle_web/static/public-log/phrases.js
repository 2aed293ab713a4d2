// In English and in Russian. {0} is the game's leaf, {1} the log's size, and {2} its size when it was last seen.

import { addPhrases } from "../words.js";

addPhrases({
  "log.holds": [
    "✓ It is in the public log, as leaf {0} of {1}.",
    "✓ Партия есть в открытом реестре: запись {0} из {1}.",
  ],
  "log.first": [
    "This browser will hold the log to what it has now.",
    "Этот браузер запомнит, каким реестр был сейчас.",
  ],
  "log.grown": [
    "The log has only grown since this browser last saw it.",
    "С тех пор как этот браузер видел реестр, в него только добавляли.",
  ],
  "log.waiting": ["Waiting for the public log to take this game in…", "Ждём, когда партия попадёт в открытый реестр…"],
  "log.absent": ["✗ This game is not in the arena's public log.", "✗ Этой партии нет в открытом реестре арены."],
  "log.unproved": [
    "✗ The arena's proof does not show this history to be in its public log.",
    "✗ Доказательство арены не подтверждает, что эта история есть в её открытом реестре.",
  ],
  "log.changed": [
    "✗ The public log has been rolled back or rewritten since this browser last saw it (leaves then: {2}; now: {1}). Restoring a backup does that too. Save both checkpoints, which are the evidence, and ask the organiser.",
    "✗ Открытый реестр откатили или переписали с тех пор, как его видел этот браузер (записей было: {2}; сейчас: {1}). Так бывает и после восстановления из резервной копии. Сохраните обе контрольные точки как улику и спросите организатора.",
  ],
  "log.other": [
    "✗ This is another public log than the one that this browser last saw at this address. Unless the arena is a new one, save both checkpoints and ask the organiser.",
    "✗ Это не тот открытый реестр, который браузер видел по этому адресу раньше. Если арена не новая, сохраните обе контрольные точки и спросите организатора.",
  ],
  "log.save": ["Save the checkpoint", "Сохранить контрольную точку"],
  "log.saveBefore": ["Save the earlier one", "Сохранить прежнюю"],
  "log.saveNow": ["Save the present one", "Сохранить нынешнюю"],
  "log.accept": ["Accept the log as it is now", "Принять нынешний реестр"],
});
