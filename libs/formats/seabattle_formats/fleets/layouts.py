"""The ways in which a table's rows could stand for ships. The rules then tell which is meant."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby, product
from typing import NamedTuple, TypeAlias

from seabattle_engine import Cell, Ruleset, UnreadableError, parse_cell
from seabattle_engine.cells import MAX_SIDE
from seabattle_engine.masks import cells_of, joined_parts, mask_of

from .records import Record

Units: TypeAlias = list[list[Cell]]

# How many numbers, such as an id and a size, may stand before and after the coordinates.
_BEFORE, _AFTER = 3, 2
_ACROSS = frozenset({"h", "hor", "horiz", "horizontal", "across", "right", "гор", "горизонтально"})
_DOWN = frozenset({"v", "ver", "vert", "vertical", "down", "верт", "вертикально"})


class Layout(NamedTuple):
    """Unless the cells were `named`, their two numbers are still as the file has them."""

    units: Units
    named: list[tuple[int, str]]  # Each such cell as it was written, with its line.
    is_doubtful: bool  # It takes for a coordinate a column that counts the ships.
    spare: int  # How many numbers of a row it does not take for coordinates.


class _Row(NamedTuple):
    points: list[Cell]
    numbers: list[int]  # The others.
    words: list[str]


def layouts_of(records: list[Record], rules: Ruleset, *, is_y_first: bool) -> Iterator[Layout]:
    for rows, named, is_doubtful in _splits(records, rules):
        if all(row.points and max(map(max, row.points)) <= MAX_SIDE for row in rows):
            for units in _joinings(rows, rules, is_y_first=is_y_first and not named):
                yield Layout(units, named, is_doubtful, len(rows[0].numbers))


def _splits(
    records: list[Record], rules: Ruleset
) -> Iterator[tuple[list[_Row], list[tuple[int, str]], bool]]:
    """Each choice of what in a row is its coordinates."""
    if all(record.pairs for record in records):
        yield [_Row(one.pairs, one.numbers, one.words + one.cells) for one in records], [], False
        return
    for ids in (0, 1) if all(record.cells for record in records) else ():  # An id may look like a cell: S1.
        try:
            rows = [
                _Row([*map(parse_cell, one.cells[ids:])], one.numbers, one.words + one.cells[:ids])
                for one in records
            ]
        except UnreadableError:
            continue
        yield rows, [(one.line, cell) for one in records for cell in one.cells[ids:]], False
    for before, after in product(range(_BEFORE + 1), range(_AFTER + 1)):
        taken = [one.numbers[before : max(0, len(one.numbers) - after)] for one in records]
        if all(numbers and len(numbers) % 2 == 0 for numbers in taken):
            rows = [
                _Row(
                    list(zip(numbers[::2], numbers[1::2], strict=True)),
                    one.numbers[:before] + one.numbers[before + len(numbers) :],
                    one.words + one.cells,
                )
                for one, numbers in zip(records, taken, strict=True)
            ]
            yield rows, [], any(_counts_ships([numbers[n] for numbers in taken], rules) for n in (0, 1))


def _counts_ships(column: list[int], rules: Ruleset) -> bool:
    ships, first = sum(squadron.count for squadron in rules.fleet), min(column[0], 1)
    return [number for number, _ in groupby(column)] == list(range(first, first + ships))


def _joinings(rows: list[_Row], rules: Ruleset, *, is_y_first: bool) -> Iterator[Units]:
    longest = max(len(row.points) for row in rows)
    yield [list(dict.fromkeys(row.points)) if longest == 2 else row.points for row in rows]
    if longest == 2:
        yield [_between(row.points[0], row.points[-1]) for row in rows]
        # As x1, x2, y1, y2.
        yield [_between(*zip(row.points[0], row.points[-1], strict=True)) for row in rows]
    if longest == 1:
        yield from _from_their_starts(rows, is_y_first=is_y_first)
        yield from _cell_by_cell(rows, rules)


def _between(one: Cell, other: Cell) -> list[Cell]:
    """Ends that are not in a line stay as they are, for the rules to refuse."""
    (x0, y0), (x1, y1) = sorted((one, other))
    if x0 != x1 and y0 != y1:
        return [one, other]
    return [(x, y) for x in range(x0, x1 + 1) for y in range(y0, y1 + 1)]


def _from_their_starts(rows: list[_Row], *, is_y_first: bool) -> Iterator[Units]:
    """A first cell, a size and a direction, which a unit of one cell may lack."""
    if not any((_ACROSS | _DOWN).intersection(row.words) for row in rows):
        return
    for column in range(min(len(row.numbers) for row in rows)):
        units = []
        for row in rows:
            (first, second), is_along_first = row.points[0], _DOWN.isdisjoint(row.words) != is_y_first
            steps = range(max(1, min(row.numbers[column], MAX_SIDE)))
            units.append(
                [(first + step, second) if is_along_first else (first, second + step) for step in steps]
            )
        yield units


def _cell_by_cell(rows: list[_Row], rules: Ruleset) -> Iterator[Units]:
    """Cells are of one unit if they touch, and agree in a column that could name their ship."""
    corners = any(squadron.shape == "dutchman" for squadron in rules.fleet)
    columns: list[list[Hashable]] = [[tuple(row.words) for row in rows]]
    columns += [
        [(row.numbers[n], *row.words) for row in rows] for n in range(min(len(row.numbers) for row in rows))
    ]
    for names in columns:
        ships: defaultdict[Hashable, list[Cell]] = defaultdict(list)
        for name, row in zip(names, rows, strict=True):
            ships[name] += row.points
        yield [
            cells_of(unit)
            for cells in ships.values()
            for unit in joined_parts(mask_of(cells), corners=corners)
        ]
