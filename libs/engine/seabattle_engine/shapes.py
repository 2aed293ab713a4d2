"""The forms that a unit may take."""

from functools import cache
from random import Random

from .cells import Cell
from .masks import STRIDE, bit, cells_of, joined_part, mask_of, random_cell, with_corners, with_sides
from .rules import Shape

EXPECTED: dict[Shape, str] = {
    "line": "a straight line along a row or a column, with no gaps",
    "joined": "cells joined by their sides",
    "dutchman": "cells joined by sides or corners, with a pair in a row, a pair in a column "
    "and a diagonal link",
}


def has_shape(unit: int, shape: Shape) -> bool:
    if joined_part(unit & -unit, unit, corners=shape == "dutchman") != unit:
        return False
    in_row, in_column = unit & unit >> 1, unit & unit >> STRIDE
    if shape == "line":
        return not (in_row and in_column)
    return shape == "joined" or bool(in_row and in_column and _diagonal_links(unit))


def _diagonal_links(unit: int) -> int:
    # Each bit stands for the two-by-two square that has its top left corner there.
    top_left, top_right, low_left, low_right = unit, unit >> 1, unit >> STRIDE, unit >> (STRIDE + 1)
    return top_left & low_right & ~(top_right | low_left) | top_right & low_left & ~(top_left | low_right)


def all_forms(shape: Shape, size: int) -> tuple[int, ...] | None:
    """Every form, pushed into the corner, or None where there are too many to go through for each move."""
    return listed_forms(shape, size) if size <= {"line": size, "joined": 6, "dutchman": 5}[shape] else None


@cache
def listed_forms(shape: Shape, size: int) -> tuple[int, ...]:
    """Each further cell makes this some five times slower."""
    if shape == "line":
        return tuple(sorted({mask_of((x, 0) for x in range(size)), mask_of((0, y) for y in range(size))}))
    grow = with_sides if shape == "joined" else with_corners
    forms = {1}
    for _ in range(size - 1):
        roomy = (form << (STRIDE + 1) for form in forms)
        forms = {
            _back_in_corner(form | bit(cell), cell) for form in roomy for cell in cells_of(grow(form) ^ form)
        }
    return tuple(sorted(form for form in forms if has_shape(form, shape)))


def _back_in_corner(form: int, added: Cell) -> int:
    """The form stood one cell clear of both edges before this cell was added."""
    return form >> (STRIDE * (added[1] > 0) + (added[0] > 0))


def anchors(form: int, free: int) -> int:
    """Every cell at which the form's corner can stand with all of the form on free cells."""
    fitting = -1
    while form:
        lowest = form & -form
        fitting &= free >> (lowest.bit_length() - 1)
        form ^= lowest
    # A form whose corner is not one of its cells could otherwise hang over the left edge.
    return fitting & _LEFT_COLUMNS if fitting else 0


_LEFT_COLUMNS = sum(((1 << 26) - 1) << (y * STRIDE) for y in range(26))


def grown_unit(shape: Shape, size: int, free: int, random: Random) -> int:
    """A unit grown cell by cell on free cells, or 0 if this try came to nothing."""
    grow = with_sides if shape == "joined" else with_corners
    unit, room = 0, free
    for _ in range(size):
        if not room:
            return 0
        unit |= bit(random_cell(room, random))
        room = grow(unit) & free & ~unit
    return unit if has_shape(unit, shape) else 0
