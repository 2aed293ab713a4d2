"""A fleet as a drawn grid."""

import csv
from collections import Counter, defaultdict

from seabattle_engine import Fault, Fleet, Ruleset, UnreadableError, check_fleet
from seabattle_engine.masks import bit, cells_of, joined_parts

from .rows import WATER, Row, grid_rows

_DECKS = frozenset("#X1*■█▪●⬛☒×✕+@")


def parse_grid(text: str, rules: Ruleset) -> Fleet:
    try:
        rows = grid_rows(text, rules)
    except csv.Error as error:
        raise UnreadableError(str(error)) from None
    _check_size(rows, rules)
    corners = any(squadron.shape == "dutchman" for squadron in rules.fleet)
    decks = _decks(rows, rules)
    units = sorted(unit for mask in decks.values() for unit in joined_parts(mask, corners=corners))
    fleet = tuple(tuple(cells_of(unit)) for unit in units)
    wanted = sum(squadron.count for squadron in rules.fleet)
    if rules.touching == "anywhere" and len(fleet) < wanted and sum(map(len, fleet)) == rules.decks:
        try:
            check_fleet(rules, fleet)
        except Fault:
            raise UnreadableError(
                "ships may touch under these rules, so the grid does not show where each one ends; "
                "give ships that touch different marks, such as A and B"
            ) from None
    return fleet


def _check_size(rows: list[Row], rules: Ruleset) -> None:
    size = f"the board of {rules.name} is {rules.width}×{rules.height}"
    if not rows:
        raise UnreadableError(
            f"it has no grid and no list of units like a1-a4, nor a table of cells or ends; {size}"
        )
    for row in rows:
        if len(row.marks) != rules.width:
            cells = len("".join(mark or " " for mark in row.marks).rstrip())
            raise UnreadableError(f"line {row.line} has {cells} cell{'s' * (cells != 1)}, but {size}")
    if len(rows) != rules.height:
        raise UnreadableError(f"the grid that starts on line {rows[0].line} has {len(rows)} rows, but {size}")


def _decks(rows: list[Row], rules: Ruleset) -> dict[str, int]:
    """The cells of each mark that stands for a deck."""
    marks = Counter(mark for row in rows for mark in row.marks)
    water = WATER
    if marks.keys() <= WATER and len(marks) == 2:
        water = frozenset([marks.most_common(1)[0][0]])  # Ships drawn as O on dots.
    decks: defaultdict[str, int] = defaultdict(int)
    for y, row in enumerate(rows):
        for x, written in enumerate(row.marks):
            if written in water:
                continue
            mark = written.upper().replace("Х", "X")
            if not (mark in _DECKS or mark.isalnum() or written in WATER):
                where = f"line {row.line}, column {x + 1}"
                raise UnreadableError(f"{where}: {written!r} is neither water nor a deck; draw with . and #")
            # Where ships cannot touch, a change of mark says nothing.
            decks["#" if rules.touching != "anywhere" and mark in _DECKS else mark] |= bit((x, y))
    return decks
