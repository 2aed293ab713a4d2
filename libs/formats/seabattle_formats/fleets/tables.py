"""A fleet as programs save it: a row for each ship, with its cells or its ends, or a row for each cell."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from seabattle_engine import Cell, Fault, Fleet, Ruleset, UnreadableError, check_fleet
from seabattle_engine.cells import MAX_SIDE
from seabattle_engine.masks import joined_parts, mask_of

from .layouts import Layout, layouts_of
from .letters import check_alphabet
from .records import Order, spellings_of, table_in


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
