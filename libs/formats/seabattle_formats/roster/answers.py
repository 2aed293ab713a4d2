"""A form's answers, of which each person keeps her last."""

import re

from .columns import Layout
from .rows import Row
from .spelling import latin
from .students import Student

_MOMENT = re.compile(
    r"(\d{1,4})([-./])(\d\d?)\2(\d{1,4})[ T,]+(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?", re.IGNORECASE
)


def replaced_answers(answers: list[tuple[Row, Student]], layout: Layout) -> dict[int, int]:
    """The line of each answer that its sender replaced, with the line of her last."""
    last: dict[str, Row] = {}
    senders = [(row, _sender(row, student, layout)) for row, student in answers]
    for row, sender in senders:
        if sender not in last or not _is_earlier(
            row.cell(layout.answered), last[sender].cell(layout.answered)
        ):
            last[sender] = row
    return {row.line: last[sender].line for row, sender in senders if last[sender] is not row}


def _sender(row: Row, student: Student, layout: Layout) -> str:
    if known := student.email or row.cell(layout.login) or student.roster_id:
        return known.casefold()
    # A class may well have two Adas, so a given name alone is one person only with the same bot.
    words = sorted(latin(student.full_name or "").split())
    return " ".join(words if len(words) > 1 else [*words, f"@{student.name}"])


def _is_earlier(one: str, other: str) -> bool:
    """A sheet may have been sorted. Its order decides only where it matters whether 1/2 is in January."""
    readings = [(_moment(one, day_first), _moment(other, day_first)) for day_first in (True, False)]
    verdicts = [mine < hers for mine, hers in readings if mine and hers]
    return bool(verdicts) and all(verdicts)


def _moment(text: str, day_first: bool) -> tuple[int, ...] | None:
    if not (found := _MOMENT.match(text)):
        return None
    left, middle, right, hour, minute, second = (int(found[group] or 0) for group in (1, 3, 4, 5, 6, 7))
    if found[8]:
        hour = hour % 12 + (12 if found[8].lower() == "pm" else 0)
    if len(found[1]) == 4:
        year, month, day = left, middle, right
    else:
        year, month, day = (right, middle, left) if day_first or found[2] == "." else (right, left, middle)
    return (year, month, day, hour, minute, second) if month <= 12 else None
