// The phrases around the doctor's findings.

import { addPhrases } from "../../words.js";

addPhrases({
  "doctor.about": [
    "The arena tries all that it needs, and names the cure for what fails. This command does the same:",
    "Арена проверяет всё, что ей нужно, и подсказывает, как устранить неполадки. То же делает команда",
  ],
  "doctor.organisers": ["Only the organiser sees this.", "Это видит только организатор."],
  "doctor.looking": ["Trying…", "Идёт проверка…"],
  "doctor.trying": ["The workers are trying their starters…", "Исполнители проверяют заготовки ботов…"],
  "doctor.works": ["The arena can work.", "Арена может работать."],
  "doctor.warnings": ["The arena can work. Warnings: {0}.", "Арена может работать. Предупреждений: {0}."],
  "doctor.cannot": ["The arena cannot work until each failure is mended.", "Арена не сможет работать, пока есть сбои."],
  "doctor.again": ["Try everything again", "Проверить всё заново"],
  "doctor.arena": ["The arena", "Арена"],
  "doctor.worker": ["The worker on {0}", "Исполнитель на {0}"],
  "doctor.starting": ["A worker that is starting", "Исполнитель запускается"],
  "doctor.tried": ["tried {0}", "проверен {0}"],
  "doctor.ok": ["OK.", "В порядке."],
  "doctor.note": ["Note.", "К сведению."],
  "doctor.warning": ["Warning.", "Внимание."],
  "doctor.failure": ["Failure.", "Сбой."],
});
