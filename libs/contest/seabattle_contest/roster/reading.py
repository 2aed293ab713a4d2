"""A whole roster: who is in it, and what was made of the rest."""

from pathlib import Path
from typing import NamedTuple

from seabattle_accounts.students import Student
from seabattle_errors import InputError
from seabattle_formats.files import FILE_BYTES, read_bytes
from seabattle_formats.moments import readings
from seabattle_formats.spelling import name_key

from .columns import Columns, Table
from .rows import Row, rows_of
from .students import student_in, why_nobody

ROSTER_BOTS = 1024
_ROWS = 8 * ROSTER_BOTS  # Leaves room for a form's repeated answers.
_NO_CHOICE = Columns()


class Roster(NamedTuple):
    students: list[Student]
    notes: list[str]  # Sentences for the organiser alone.
    is_title_chosen: bool  # If so, a title stays even where it shows who somebody is.


def parse_roster(data: bytes, chosen: Columns = _NO_CHOICE) -> Roster:
    rows = rows_of(data)
    _check_size(len(rows), _ROWS)
    table = Table(rows, chosen)
    _check_size(len(table.body), _ROWS)
    layout = table.layout()
    skipped = {row.line: "it is above the headings" for row in table.above}
    remarks: dict[int, list[str]] = {}
    people: list[tuple[Row, Student]] = []
    for row in table.body:
        if table.heading and row.cells == table.heading.cells:
            skipped[row.line] = "it repeats the headings"
        elif why := why_nobody(row, layout, is_title=row is table.title):
            skipped[row.line] = why
        else:
            try:
                if len(row.cells) > table.width:
                    raise InputError(
                        f"there are {len(row.cells)} columns, not {table.width}; quote text that has a comma"
                    )
                student, remarks[row.line] = student_in(row, layout)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None
            people.append((row, student))
    if layout.answered is not None:
        skipped |= _replaced_answers(people, layout.answered)
    people = [(row, student) for row, student in people if row.line not in skipped]
    _check_size(len(people), ROSTER_BOTS)
    _check_distinct(people)
    notes = [table.described(layout)]
    for row in rows:
        if row.line in skipped:
            notes.append(f"Skipped line {row.line}: {skipped[row.line]}.")
        else:
            notes += [f"On line {row.line}, {remark}." for remark in remarks.get(row.line, ())]
    return Roster([student for _, student in people], notes, layout.is_title_chosen)


def _replaced_answers(answers: list[tuple[Row, Student]], answered: int) -> dict[int, str]:
    """Find the lines of a form's answers that their senders replaced."""
    last: dict[str, Row] = {}
    senders = [(row, _sender(student)) for row, student in answers]
    for row, sender in senders:
        if sender not in last or not _is_earlier(row.cell(answered), last[sender].cell(answered)):
            last[sender] = row
    return {
        row.line: f"the same person answered later, on line {last[sender].line}"
        for row, sender in senders
        if last[sender] is not row
    }


def _sender(student: Student) -> str:
    """A class may well have two Adas, so a given name alone is one person only with the same bot."""
    person = name_key(student.full_name)
    known = student.email or student.roster_id or (person if " " in person else f"{person}@{student.name}")
    return known.casefold()


def _is_earlier(one: str, other: str) -> bool:
    """A sheet may have been sorted. Its order decides only where it matters whether 1/2 is in January."""
    mine, hers = ([found.replace(tzinfo=None) for found, _ in readings(text[:50])] for text in (one, other))
    return bool(mine and hers) and max(mine) < min(hers)


def _check_size(count: int, most: int) -> None:
    if not 0 < count <= most:
        raise InputError(f"line 1: a roster has 1 to {ROSTER_BOTS:,} bots, and this one has {count:,}")


def _check_distinct(people: list[tuple[Row, Student]]) -> None:
    """Numbering namesakes would give one of them the other's account when the roster next changes."""
    lines: dict[str, int] = {}
    for row, student in people:
        known_as = student.name or student.roster_id or student.email
        key = known_as.casefold() if known_as else f" {name_key(student.full_name)}"
        if (first := lines.setdefault(key, row.line)) != row.line:
            raise InputError(
                f"line {row.line}: {known_as or student.full_name} is listed twice, here and on line "
                f"{first}; if they are two people, tell them apart in a column headed `login` or `student id`"
            )


def read_roster(path: Path, columns: Columns) -> Roster:
    return roster_in(read_bytes(path, FILE_BYTES), str(path), columns)


def roster_in(data: bytes, source: str, columns: Columns) -> Roster:
    try:
        return parse_roster(data, columns)
    except InputError as error:
        raise InputError(f"{source}, {error}. Nobody was added.") from None
