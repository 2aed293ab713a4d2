"""The class list as a spreadsheet, with a row for every student."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo

from seabattle_formats.spreadsheets import csv_of
from seabattle_protocol import names

from .class_list import ListedStudent

_COLUMNS = (
    *("name", "full_name", "roster_id", "email"),
    *("hand_in", "version", "hash", "language", "handed_in_at", "deadline", "late", "identical_to"),
    *("ladder_rank", "ladder_version", "elo", "elo_low", "elo_high", "ladder_games"),
    *("place", "points", "withdrawn", "ladder_provisional"),
)


def gradebook(students: Sequence[ListedStudent], zone: tzinfo | None, *, semicolons: bool = False) -> bytes:
    """Its times are in that zone, or with None in this machine's."""
    cells = (dict(_cells(student, zone)) for student in students)
    return csv_of([_COLUMNS, *([row.get(name) for name in _COLUMNS] for row in cells)], semicolons=semicolons)


def _cells(student: ListedStudent, zone: tzinfo | None) -> Iterator[tuple[str, object]]:
    def written(at: int | None) -> str | None:
        if at is None:
            return None
        return datetime.fromtimestamp(at / 1000, UTC).astimezone(zone).isoformat(" ", "seconds")

    yield from ((name, getattr(student, name)) for name in _COLUMNS[:4])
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
        yield "points", placed.points if placed.points % 1 else int(placed.points)
        yield "withdrawn", "yes" if placed.withdrawn else None
