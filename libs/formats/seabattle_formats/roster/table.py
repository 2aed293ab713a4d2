"""Tells a roster's headings from its students."""

from typing import NamedTuple

from seabattle_errors import InputError

from .headings import HEADING_ROWS, Kind, is_surely_heading, kind_of, sound_like_headings
from .rows import Row
from .spelling import ADDRESS, is_legal

_LISTED_COLUMNS = 12


class Table(NamedTuple):
    above: list[Row]
    heading: Row | None
    body: list[Row]

    @property
    def top(self) -> Row:
        return self.heading or self.body[0]

    @property
    def width(self) -> int:
        return len(self.heading.cells) if self.heading else max(len(row.cells) for row in self.body)

    def values(self, at: int) -> list[str]:
        return [row.cell(at) for row in self.body if row.cell(at)]

    def holds_addresses(self, at: int) -> bool:
        values = self.values(at)
        return 2 * sum(ADDRESS.fullmatch(value) is not None for value in values) > len(values)

    def called(self, at: int) -> str:
        heading = self.heading.cell(at) if self.heading else ""
        return repr(heading[:50]) if heading else f"column {at + 1}"

    def listed(self, columns: list[int] | None = None) -> str:
        columns = columns or list(range(len(self.top.cells)))
        shown = ", ".join(f"{at + 1} {self.top.cell(at)[:50]!r}" for at in columns[:_LISTED_COLUMNS])
        return shown + (", …" if len(columns) > _LISTED_COLUMNS else "")

    def error(self, problem: str) -> InputError:
        return InputError(f"line {self.top.line}: {problem}")


def table_of(rows: list[Row], asked: list[str]) -> Table:
    """`asked` are the headings that the organiser has named, in lower case."""

    def fit(place: int) -> tuple[int, int]:
        named = sum(cell.casefold() in asked for cell in rows[place].cells)
        return named, _known_headings(rows, place)

    place = max(range(min(len(rows), HEADING_ROWS)), key=fit)
    if any(fit(place)):
        return Table(rows[:place], rows[place], rows[place + 1 :])
    headed = Table([], rows[0], rows[1:])
    if asked or sound_like_headings(rows[0].cells) or _heads_addresses(headed):
        return headed
    return Table([], None, rows)


def _known_headings(rows: list[Row], place: int) -> int:
    """How many the row has. It has none if it is more likely a bot that has a heading's name."""
    cells = rows[place].cells
    kinds = {kind_of(cell) for cell in cells} - {None}
    if not kinds or any(ADDRESS.fullmatch(cell) for cell in cells):
        return 0
    sure = any(map(is_surely_heading, cells))
    if any(is_legal(row.cells[0]) for row in rows[:place]):
        return len(kinds) if sure and len(kinds) > 1 else 0
    if sure or len(kinds) > 1:
        return len(kinds)
    if place > 0 and len(cells) > 1:
        return 0
    # One everyday word, such as `student`. In a column of roles it comes again.
    at = next(at for at, cell in enumerate(cells) if kind_of(cell))
    if kinds <= {Kind.GROUP, Kind.UNREAD} or any(row.cell(at) == cells[at] for row in rows[place + 1 :]):
        return 0
    if len(cells) == 1:
        return int(cells[0].lower() not in ("bot", "nick"))
    return int(not is_legal(cells[0].lower()) or (at == 0 and len(cells) > 2))


def _heads_addresses(table: Table) -> bool:
    """Whether the top row has a word where all the others have addresses."""
    return any(
        cell and "@" not in cell and table.body and all(ADDRESS.fullmatch(row.cell(at)) for row in table.body)
        for at, cell in enumerate(table.top.cells)
    )
