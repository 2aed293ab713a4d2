"""The class list as a spreadsheet, with a row for every student."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo

from seabattle_formats.spelling import latin
from seabattle_formats.spreadsheets import csv_of
from seabattle_protocol import names

from .class_list import ClassList, ListedStudent

_WHO = ("name", "full_name", "roster_id", "email")
_SPELT = ("login", "given_name", "family_name")
_HAND_IN = ("hand_in", "version", "hash", "language", "handed_in_at", "deadline", "late", "identical_to")
_LADDER = ("ladder_rank", "ladder_version", "elo", "elo_low", "elo_high", "ladder_games")
_PLACE = ("place", "points", "withdrawn")


def gradebook(listed: ClassList, zone: tzinfo | None, *, semicolons: bool = False) -> bytes:
    """Its times are in that zone, or with None in this machine's."""
    students = in_order(listed.students) if listed.contest.has_points else listed.students
    columns, cells = _columns_of(listed), (dict(_cells(student, zone)) for student in students)
    return csv_of([columns, *([row.get(name) for name in columns] for row in cells)], semicolons=semicolons)


def in_order(students: Sequence[ListedStudent]) -> list[ListedStudent]:
    """Sort them as a class list is sorted, since pseudonyms say nothing."""
    return sorted(
        students,
        key=lambda one: latin(f"{one.family_name or ''} {one.full_name or one.login or one.name}".strip()),
    )


def _columns_of(listed: ClassList) -> list[str]:
    """A contest with points has those first, and only the other columns that say something of them."""
    assignments = listed.contest.assignments
    points, hashes = ([f"{one.name}_{what}" for one in assignments] for what in ("points", "hash"))
    spelt = [name for name in _SPELT if any(getattr(one, name) for one in listed.students)]
    spelt += ["team", "plays_as"] * any(one.team or one.player != one.name for one in listed.students)
    struck = ["disqualified"] * any(grade.struck for one in listed.students for grade in one.grades.values())
    if not listed.contest.has_points:
        return [
            *_WHO,
            *_HAND_IN,
            *_LADDER,
            *_PLACE,
            "ladder_provisional",
            "place_version",
            *points,
            "total",
            *hashes,
            *spelt,
            *struck,
        ]
    is_rated, is_placed = (
        any(getattr(one, of) for one in listed.students) for of in ("ladder", "tournament")
    )
    return [
        *(*_WHO, *spelt, *points, "total", *struck, *hashes),
        *_HAND_IN * (len(assignments) == 1),
        *(*_LADDER, "ladder_provisional") * is_rated,
        *(*_PLACE, "place_version") * is_placed,
    ]


def as_number(points: float | None) -> float | None:
    """Give a whole number as one, so that it is not written as 10.0."""
    return points if points is None or points % 1 else int(points)


def _cells(student: ListedStudent, zone: tzinfo | None) -> Iterator[tuple[str, object]]:
    def written(at: int | None) -> str | None:
        if at is None:
            return None
        return datetime.fromtimestamp(at / 1000, UTC).astimezone(zone).isoformat(" ", "seconds")

    yield from ((name, getattr(student, name)) for name in (*_WHO, *_SPELT))
    yield "team", student.team
    yield "plays_as", student.player
    yield "disqualified", " ".join(name for name, grade in student.grades.items() if grade.struck)
    for assignment, grade in student.grades.items():
        yield f"{assignment}_points", as_number(grade.points)
        yield f"{assignment}_hash", names.version_in_game(grade.version, None)
    yield "total", as_number(student.total)
    yield "deadline", written(student.desk.deadline)
    yield "hand_in", "none"
    if one := student.hand_in:
        yield "hand_in", "gone" if one.gone else one.status
        yield "version", one.number
        yield "hash", names.version_in_game(one.version, None)  # Bare digits could be read as a number.
        yield "language", one.language
        yield "handed_in_at", written(one.at)
        yield "late", "yes" if one.late else None
        yield "identical_to", " ".join(student.identical_to)
    if student.ladder and student.ladder.opted_out:
        yield "ladder_rank", "taken off" if student.ladder.taken_off else "opted out"
    elif rated := student.ladder:
        yield "ladder_rank", rated.rank
        yield "ladder_version", rated.number
        yield "ladder_games", rated.games
        yield "ladder_provisional", "yes" if rated.provisional else None
        for name, value in (("elo", rated.elo), ("elo_low", rated.low), ("elo_high", rated.high)):
            yield name, None if value is None else round(value)
    if placed := student.tournament:
        yield "place", placed.place
        yield "points", as_number(placed.points)
        yield "place_version", placed.number
        yield "withdrawn", "yes" if placed.withdrawn else None
