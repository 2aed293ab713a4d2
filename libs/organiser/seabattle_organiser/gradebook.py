"""The class list as a spreadsheet, with a row for every student."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from seabattle_errors import InputError
from seabattle_formats.spreadsheets import csv_of
from seabattle_protocol import names

from .class_list import ListedStudent

_COLUMNS = (
    *("name", "full_name", "roster_id", "email"),
    *("hand_in", "version", "hash", "language", "handed_in_at", "deadline", "late", "identical_to"),
    *("ladder_rank", "ladder_version", "elo", "elo_low", "elo_high", "ladder_games"),
    *("place", "points", "withdrawn"),
)


def gradebook(students: Sequence[ListedStudent], zone: tzinfo | None, *, semicolons: bool = False) -> bytes:
    """Its times are in that zone, or with None in this machine's."""
    cells = (dict(_cells(student, zone)) for student in students)
    return csv_of([_COLUMNS, *([row.get(name) for name in _COLUMNS] for row in cells)], semicolons=semicolons)


def _cells(student: ListedStudent, zone: tzinfo | None) -> Iterator[tuple[str, object]]:
    def written(at: int | None) -> str | None:
        return None if at is None else datetime.fromtimestamp(at / 1000, zone).strftime("%Y-%m-%d %H:%M:%S")

    yield from ((name, getattr(student, name)) for name in _COLUMNS[:4])
    yield "deadline", written(student.desk.deadline)
    yield "hand_in", student.hand_in.status if student.hand_in else "none"
    if one := student.hand_in:
        yield "version", one.number
        yield "hash", names.version_in_game(one.version, None)  # Bare digits could be read as a number.
        yield "language", one.language
        yield "handed_in_at", written(one.at)
        yield "late", "yes" if one.late else None
        yield "identical_to", " ".join(student.identical_to)
    if student.ladder and student.ladder.opted_out:
        yield "ladder_rank", "opted out"
    elif rated := student.ladder:
        yield "ladder_rank", rated.rank
        yield "ladder_version", rated.number
        yield "ladder_games", rated.games
        for name, value in (("elo", rated.elo), ("elo_low", rated.low), ("elo_high", rated.high)):
            yield name, None if value is None else round(value)
    if placed := student.tournament:
        yield "place", placed.place
        yield "points", placed.points if placed.points % 1 else int(placed.points)
        yield "withdrawn", "yes" if placed.withdrawn else None


def zone_named(name: str) -> tzinfo:
    """`Europe/Riga`, or an offset such as `+03:00`."""
    if name == "UTC":
        return UTC
    if found := re.fullmatch(r"([+-])([01][0-9]):([0-5][0-9])", name):
        sign, hours, minutes = found.groups()
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"the arena knows no time zone {name[:50]!r}; give one such as Europe/Riga or +03:00"
        ) from None
