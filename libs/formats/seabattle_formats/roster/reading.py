"""A whole roster: who is in it, and what was made of the rest."""

from typing import NamedTuple

from seabattle_errors import InputError

from .answers import replaced_answers
from .columns import Columns, Layout, described, layout_of
from .rows import Row, rows_of
from .students import Student, student_in, why_nobody
from .table import Table, table_of

ROSTER_BOTS = 1024
_ROWS = 8 * ROSTER_BOTS  # Leaves room for a form's repeated answers.
_NO_CHOICE = Columns()


class Roster(NamedTuple):
    students: list[Student]
    notes: list[str]  # Sentences for the organiser alone.


def parse_roster(text: str, chosen: Columns = _NO_CHOICE, *, hides_full_names: bool = False) -> Roster:
    """With `hides_full_names`, a column that is headed as full names gives titles only if it is chosen."""
    rows = rows_of(text)
    _check_size(len(rows), _ROWS)
    table = table_of(rows, chosen.headings())
    _check_size(len(table.body), _ROWS)
    layout = layout_of(table, chosen)
    if hides_full_names and chosen.title is None and layout.title in layout.full_name:
        layout = layout._replace(title=None, plain=False)
    skipped = {} if layout.plain else {row.line: "it is above the headings" for row in table.above}
    remarks: dict[int, list[str]] = {}
    people: list[tuple[Row, Student]] = []
    for row in table.body:
        if table.heading and row.cells == table.heading.cells and len(row.cells) > 1:
            skipped[row.line] = "it repeats the headings"
        elif why := why_nobody(row, layout, last=row is table.body[-1]):
            skipped[row.line] = why
        else:
            student, remarks[row.line] = _read(row, table, layout)
            people.append((row, student))
    if layout.answered is not None:
        for line, last in replaced_answers(people, layout).items():
            skipped[line] = f"the same person answered later, on line {last}"
    people = [(row, student) for row, student in people if row.line not in skipped]
    _check_size(len(people), ROSTER_BOTS)
    _check_distinct(people)
    # She is always told when real names become public.
    notes = [] if layout.plain and layout.title not in layout.full_name else [described(table, layout)]
    for row in rows:
        if row.line in skipped:
            notes.append(f"Skipped line {row.line}: {skipped[row.line]}.")
        else:
            notes += [f"On line {row.line}, {remark}." for remark in remarks.get(row.line, ())]
    return Roster([student for _, student in people], notes)


def _read(row: Row, table: Table, layout: Layout) -> tuple[Student, list[str]]:
    try:
        return student_in(row, layout)
    except InputError as error:
        hint = ""
        if row is table.top and layout.plain:
            hint = (
                f". If this line has headings, none of them is known: {table.listed()}; "
                "choose one with --name-column"
            )
        raise InputError(f"line {row.line}: {error}{hint}") from None


def _check_size(count: int, most: int) -> None:
    if not 0 < count <= most:
        raise InputError(f"line 1: a roster has 1 to {ROSTER_BOTS:,} bots, and this one has {count:,}")


def _check_distinct(people: list[tuple[Row, Student]]) -> None:
    """Numbering namesakes would give one of them the other's account when the roster next changes."""
    lines: dict[str, int] = {}
    for row, student in people:
        if (first := lines.setdefault(student.name, row.line)) != row.line:
            raise InputError(
                f"line {row.line}: {student.name} is listed twice, here and on line {first}; if they are two "
                "people, give each her own name in a column headed `login`, or choose one with --name-column"
            )
