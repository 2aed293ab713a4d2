"""The points as files that Moodle's and Canvas's gradebooks import as they are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from seabattle_accounts.students import PRIVATE, login_key
from seabattle_errors import ConflictError, InputError
from seabattle_formats.spreadsheets import csv_of, is_formula
from seabattle_protocol.pseudonyms import is_pseudonym

from .assignments import AssignmentReport
from .class_list import ClassList, ListedStudent
from .gradebook import as_number, in_order

Site: TypeAlias = Literal["moodle", "canvas"]
MatchBy: TypeAlias = Literal["email", "login", "id"]
Why: TypeAlias = Literal["unknown", "shared"]

_MOODLE_MOST = 100
_MOODLE_HEADINGS = {"email": "Email address", "login": "Username", "id": "ID number"}
# Canvas takes `(7)` at the end for an assignment's id, a bare number for a grade, and the rest for its own.
_NO_HEADING = re.compile(
    r"\s\(\d+\)$|^[-\d.,%]+$|(?:Current|Final|Override) (?:Score|Points|Grade)"
    r"|^(?:Student|ID|SIS \w+ ID|Section|Email address|Username|ID number|total)$"
)


@dataclass
class LeftOut:
    """The site could not tell who she is, or she has `shared` what it knows her by with another account."""

    name: str
    full_name: str | None
    why: Why


@dataclass
class SiteImport:
    """What a site's file has. `match_by` are the headings of the columns that say who each student is.

    `unfinished` counts its grades that are not final. `too_high` has the assignments whose points are more
    than a new grade item of Moodle's takes. The `ungraded` assignments have no column, since an empty one
    would clear whatever has been typed into the site.
    """

    match_by: list[str]
    students: int
    left_out: list[LeftOut]
    unfinished: int
    too_high: list[str]
    ungraded: list[str]


class SiteFile(NamedTuple):
    data: bytes
    summary: SiteImport


class _NoGrade:
    """Moodle's `-`. As text it would be guarded as a formula, and Moodle would undo the whole import."""

    def __str__(self) -> str:
        return "-"


class _Row(NamedTuple):
    student: ListedStudent
    known_by: dict[str, str]  # By the site's heading.


class _Matched(NamedTuple):
    headings: list[str]
    rows: list[_Row]
    shared: set[str]  # The accounts that the site could not tell apart.


def site_file(listed: ClassList, site: Site, match_by: MatchBy | None = None) -> SiteFile:
    """Give a column for each graded assignment, and a row for each student whom the site can find."""
    if match_by and site != "moodle":
        raise InputError("Canvas tries every id and login by itself, so there is nothing to choose for it")
    if not (assignments := [one for one in listed.contest.assignments if one.most_points is not None]):
        raise ConflictError(
            f"there are no points for {site.title()} to import: in {listed.contest.name}, only an assignment "
            "with checks or a ladder gives them"
        ).coded("no_points")
    students, with_points = in_order(listed.students), assignments
    assignments = [
        one for one in with_points if any(row.grades[one.name].points is not None for row in students)
    ]
    if not assignments:
        raise ConflictError(f"no grade is final yet, so {site.title()} has nothing to import").coded(
            "nothing_graded"
        )
    # An account with nothing but a name, in a class that has more, is the teacher's own.
    people = [one for one in students if any(getattr(one, field) for field in PRIVATE)] or students
    headings, rows, shared = _moodle_rows(people, match_by) if site == "moodle" else _canvas_rows(people)
    lines = (_moodle_lines if site == "moodle" else _canvas_lines)(headings, rows, assignments)
    kept = {row.student.name for row in rows}
    left_out = [
        LeftOut(one.name, one.full_name, "shared" if one.name in shared else "unknown")
        for one in students
        if one.name not in kept
    ]
    unfinished = sum(points is None for row in rows for points in _points(row.student, assignments))
    too_high = [one.name for one in assignments if site == "moodle" and (one.most_points or 0) > _MOODLE_MOST]
    ungraded = [one.name for one in with_points if one not in assignments]
    return SiteFile(csv_of(lines), SiteImport(headings, len(rows), left_out, unfinished, too_high, ungraded))


def _row_of(student: ListedStudent, known_by: dict[str, str | None]) -> _Row:
    """Drop what could not be written as it is. Moodle reads `0` as an empty cell."""
    usable = {key: text for key, text in known_by.items() if text and text != "0" and not is_formula(text)}
    return _Row(student, usable)


def _login(student: ListedStudent) -> str | None:
    """An account that has no login of its own may have been named from one."""
    return student.login or (None if is_pseudonym(student.name) else student.name)


def _sharing(rows: Sequence[_Row], heading: str) -> set[str]:
    """Find the accounts with the same cell. Either site would give one person the points of the last."""
    cells = {row.student.name: login_key(row.known_by.get(heading)) for row in rows}
    uses = Counter(cells.values())
    return {name for name, cell in cells.items() if cell and uses[cell] > 1}


def _moodle_rows(students: Sequence[ListedStudent], match_by: MatchBy | None) -> _Matched:
    """Match by what is chosen, or else by what most students have. Add anything else that they all have.

    No cell may be empty, since Moodle then gives the row's points to the student above it, or gives up.
    """
    headings = list(_MOODLE_HEADINGS.values())
    rows = [
        _row_of(one, dict(zip(headings, (one.email, _login(one), one.roster_id), strict=True)))
        for one in students
    ]

    def having(heading: str) -> int:
        return sum(heading in row.known_by for row in rows)

    def found(among: list[_Row], heading: str) -> list[_Row]:
        shared = _sharing(among, heading)
        return [row for row in among if heading in row.known_by and row.student.name not in shared]

    best = _MOODLE_HEADINGS[match_by] if match_by else max(headings, key=having)
    if rows and not having(best):
        needed = repr(best) if match_by else "e-mail address, username or ID number"
        raise ConflictError(
            f"Moodle needs each student's {needed}, and no account has one. "
            "Add the roster again from Moodle's own export"
        ).coded("no_identifiers")
    kept = found(rows, best)
    also = [heading for heading in headings if heading != best and len(found(kept, heading)) == len(kept)]
    return _Matched([best, *also], kept, _sharing(rows, best))


def _moodle_lines(
    match_by: list[str], rows: Sequence[_Row], assignments: Sequence[AssignmentReport]
) -> Iterator[list[object]]:
    yield [*match_by, *_headings(assignments), "total"]
    for student, known_by in rows:
        grades = [*_points(student, assignments), as_number(student.total)]
        yield [*map(known_by.get, match_by), *(_NoGrade() if one is None else one for one in grades)]


def _canvas_rows(students: Sequence[ListedStudent]) -> _Matched:
    """Canvas tries its own id, then the other two, then the name, and asks about a student it cannot find."""
    rows = []
    for one in students:
        name = f"{one.family_name}, {one.given_name}" if one.family_name and one.given_name else one.full_name
        known_by = {
            # A row that says this is read as the assignments' maximum points.
            "Student": None if "Points Possible" in (name or "") else name,
            # Any other number here could be a classmate's in Canvas.
            "ID": one.canvas_id,
            "SIS User ID": None if one.roster_id == one.canvas_id else one.roster_id,
            "SIS Login ID": _login(one) or one.email,
        }
        rows.append(_row_of(one, known_by))
    headings = ["Student", "ID", "SIS User ID", "SIS Login ID"]
    shared = {name for heading in headings[1:] for name in _sharing(rows, heading)}
    shared |= _sharing(rows, "Student") & {row.student.name for row in rows if [*row.known_by] == ["Student"]}
    kept = [row for row in rows if row.known_by and row.student.name not in shared]
    return _Matched(headings, kept, shared)


def _canvas_lines(
    match_by: list[str], rows: Sequence[_Row], assignments: Sequence[AssignmentReport]
) -> Iterator[list[object]]:
    """Canvas makes an assignment of every column after `Section`, so there is no total."""
    yield [*match_by, "Section", *_headings(assignments)]
    yield ["Points Possible", *[None] * len(match_by), *(as_number(one.most_points) for one in assignments)]
    for student, known_by in rows:
        cells = {"Student": student.name} | known_by
        yield [*map(cells.get, match_by), None, *_points(student, assignments)]


def _points(student: ListedStudent, assignments: Sequence[AssignmentReport]) -> list[float | None]:
    return [as_number(student.grades[one.name].points) for one in assignments]


def _headings(assignments: Sequence[AssignmentReport]) -> list[str]:
    """Give the titles, by which Canvas finds its own assignments, unless it would misread them."""
    wanted = [one.title or one.name for one in assignments]
    return [
        f"{one.name}_points"
        if wanted.count(text) > 1 or is_formula(text) or _NO_HEADING.search(text)
        else text
        for one, text in zip(assignments, wanted, strict=True)
    ]
