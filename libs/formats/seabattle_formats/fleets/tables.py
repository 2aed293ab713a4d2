"""A fleet as programs save it: a row for each ship, with its cells or its ends, or a row for each cell."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby, product
from typing import NamedTuple, TypeAlias

from seabattle_engine import Cell, Fault, Fleet, Ruleset, UnreadableError, check_fleet, parse_cell
from seabattle_engine.cells import MAX_SIDE
from seabattle_engine.masks import cells_of, joined_parts, mask_of

from .letters import check_alphabet
from .records import Order, Record, spellings_of, table_in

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


class Reading(NamedTuple):
    units: Fleet
    note: str | None = None  # How it was read, where the file left that open.


class _Candidate(NamedTuple):
    merit: tuple[bool, int, bool, int]
    reading: Reading
    layout: Layout


def is_legal(units: Fleet, rules: Ruleset) -> bool:
    try:
        check_fleet(rules, units)
    except Fault:
        return False
    return True


def likeness(units: Fleet, rules: Ruleset) -> int:
    """How many decks are in whole units of the right sizes, less the number of units that are not."""
    wanted = Counter(squadron.size for squadron in rules.fleet for _ in range(squadron.count))
    right = Counter(len(unit) for unit in units if _is_whole(unit)) & wanted
    return sum(right.elements()) - (len(units) - right.total())


def _is_whole(unit: tuple[Cell, ...]) -> bool:
    if not all(0 <= min(cell) <= max(cell) <= MAX_SIDE for cell in unit):
        return False
    return len(list(joined_parts(mask_of(unit), corners=True))) == 1


def parse_table(text: str, rules: Ruleset) -> Reading | None:
    """None unless some reading of it comes near a fleet. That one may be illegal."""
    candidates: list[_Candidate] = []
    for spelling in dict.fromkeys(spellings_of(text)):
        if not any(one.merit[0] for one in candidates):
            candidates += _candidates(spelling, rules)
    if not candidates:
        return None
    best = max(candidates, key=lambda one: one.merit)
    fleets = {frozenset(map(frozenset, one.reading.units)) for one in candidates if one.merit == best.merit}
    if best.merit[0] and len(fleets) > 1:
        raise UnreadableError(
            "it is not clear which numbers are the coordinates; put each cell's two in brackets"
        )
    check_alphabet((cell[0], f"line {line}, in {cell}") for line, cell in best.layout.named)
    return best.reading


def problem_of_table(text: str, rules: Ruleset) -> str | None:
    """Why `parse_table` made nothing of it. None unless most of its rows are those of a table."""
    records = table_in(text).records
    forms = [(bool(one.pairs), bool(one.cells), len(one.numbers)) for one in records]
    usual, times = (Counter(forms).most_common(1) or [((False, False, 0), 0)])[0]
    has_cells = usual[0] or usual[1] or 2 <= usual[2] <= rules.width // 2
    if not has_cells or times < 3 or 4 * times < 3 * len(records):
        return None
    if odd := next((one for one, form in zip(records, forms, strict=True) if form != usual), None):
        return (
            f"line {odd.line} lacks a number or a cell that the table's other rows have, or has one too many"
        )
    return (
        f"no way to read this table's {len(records):,} rows gives a fleet of {rules.name}; check its columns"
    )


def _candidates(text: str, rules: Ruleset) -> Iterator[_Candidate]:
    records, order = table_in(text)
    if not 0 < len(records) <= 2 * rules.decks:
        return
    for first in [order] if order else ("x", "y"):
        has_legal = False
        for layout in layouts_of(records, rules, is_y_first=first == "y"):
            if 2 * (like := likeness(tuple(map(tuple, layout.units)), rules)) > rules.decks:
                reading = _reading(layout, rules, first, is_named=order is not None)
                has_legal |= (legal := is_legal(reading.units, rules))
                yield _Candidate((legal, like, not layout.is_doubtful, -layout.spare), reading, layout)
        if has_legal:  # On a square board the other order would be legal too.
            return


def _reading(layout: Layout, rules: Ruleset, first: Order, *, is_named: bool) -> Reading:
    if layout.named:
        return Reading(tuple(map(tuple, layout.units)))
    units = [[(b, a) if first == "y" else (a, b) for a, b in unit] for unit in layout.units]
    from_0, from_1 = (
        tuple(tuple((x - base, y - base) for x, y in unit) for unit in units) for base in (0, 1)
    )
    cells = [cell for unit in units for cell in unit]
    has_zero, has_last = (
        min(map(min, cells)) == 0,
        any(x == rules.width or y == rules.height for x, y in cells),
    )
    base = 0 if has_zero or (is_legal(from_0, rules) and not is_legal(from_1, rules)) else 1
    notes = []
    if not is_named:
        taken, other = (
            ("column and then the row", "row,col") if first == "x" else ("row and then the column", "x,y")
        )
        notes.append(
            f"Each cell's numbers were read as the {taken}. If that is wrong, add the heading {other}."
        )
    if not (has_zero or has_last):
        notes.append(
            f"Numbers were counted from {base}, though none is 0 or at the far edge. "
            "To be sure, write cells as B7."
        )
    return Reading(from_1 if base else from_0, " ".join(notes) or None)
