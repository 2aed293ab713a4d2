"""Cells, and the way that people write them."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from seabattle_errors import InputError

Cell: TypeAlias = tuple[int, int]
Shift: TypeAlias = tuple[int, int]

LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
CYRILLIC = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭ"
MAX_SIDE = len(LATIN)

_SPELLING = re.compile(r"([^\W\d_])[\s\-‐-―−]*([0-9]{1,3})|([0-9]{1,3})[\s\-‐-―−]*([^\W\d_])")


class UnreadableError(InputError):
    """What a person wrote cannot be read, or can be read in more than one way."""


def cell_name(cell: Cell, letters: str = LATIN) -> str:
    """`(1, 6)` is `B7`. A cell that no board has keeps its numbers."""
    x, y = cell
    if 0 <= x < MAX_SIDE and 0 <= y < MAX_SIDE:
        return f"{letters[x]}{y + 1}"
    return "a far-away cell" if max(abs(x), abs(y)) > 10**9 else f"[{x}, {y}]"


def unit_name(cells: Iterable[Cell], letters: str = LATIN) -> str:
    """`B2-B4` for a straight unit, else its first few cells one by one."""
    unit = sorted(cells)
    (x0, y0), (x1, y1) = unit[0], unit[-1]
    straight = len({x for x, _ in unit}) == 1 or len({y for _, y in unit}) == 1
    if straight and 1 < len(unit) == len(set(unit)) == (x1 - x0) + (y1 - y0) + 1:
        return f"{cell_name(unit[0], letters)}-{cell_name(unit[-1], letters)}"
    return " ".join(cell_name(cell, letters) for cell in unit[:8]) + (" …" if len(unit) > 8 else "")


def column_of(letter: str) -> int:
    """Latin B and Cyrillic В look alike and are different columns, so neither stands for the other."""
    upper = letter.upper()
    if upper in ("Й", "Ё"):
        raise UnreadableError(f"{upper} is not a column: Й and Ё are skipped, so Ж follows Е and К follows И")
    for letters in (LATIN, CYRILLIC):
        if len(upper) == 1 and upper in letters:
            return letters.index(upper)
    raise UnreadableError(f"{letter!r} is not a column letter")


def parse_cell(text: str) -> Cell:
    """Read `b7`, `Б-7` or `7 B`."""
    found = _SPELLING.fullmatch(text.strip())
    if not found:
        raise UnreadableError(f"{text.strip()[:20]!r} is not a cell: write a letter and a number, like b7")
    row = int(found[2] or found[3])
    if row == 0:
        raise UnreadableError(f"{text.strip()!r} is not a cell: rows are counted from 1")
    return column_of(found[1] or found[4]), row - 1
