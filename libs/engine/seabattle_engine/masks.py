"""Sets of cells as the bits of one integer.

Cell (x, y) is bit y * STRIDE + x on every board. A row is wider than any board, so a step sideways
lands on spare bits, never on the next row.
"""

from collections.abc import Iterable, Iterator
from itertools import compress
from random import Random

from .cells import Cell

STRIDE = 32
_CELLS = [(x, y) for y in range(STRIDE) for x in range(STRIDE)]
_DIGITS = bytes.maketrans(b"01", b"\0\1")
# Up to this many cells, it is quicker to find each than to go through all the bits.
_FEW = 8


def bit(cell: Cell) -> int:
    return 1 << (cell[1] * STRIDE + cell[0])


def mask_of(cells: Iterable[Cell]) -> int:
    mask = 0
    for x, y in cells:
        mask |= 1 << (y * STRIDE + x)
    return mask


def cells_of(mask: int) -> list[Cell]:
    """In reading order."""
    if mask.bit_count() > _FEW and mask.bit_length() <= len(_CELLS):
        return list(compress(_CELLS, bin(mask)[:1:-1].encode().translate(_DIGITS)))
    cells = []
    while mask:
        lowest = mask & -mask
        y, x = divmod(lowest.bit_length() - 1, STRIDE)
        cells.append((x, y))
        mask ^= lowest
    return cells


def rectangle(x0: int, y0: int, x1: int, y1: int) -> int:
    row = ((1 << (x1 - x0 + 1)) - 1) << x0
    return sum(row << (y * STRIDE) for y in range(y0, y1 + 1))


def shifted(mask: int, dx: int, dy: int) -> int:
    steps = dy * STRIDE + dx
    return mask << steps if steps >= 0 else mask >> -steps


def with_sides(mask: int) -> int:
    return mask | mask << 1 | mask >> 1 | mask << STRIDE | mask >> STRIDE


def with_corners(mask: int) -> int:
    """The cells and all eight neighbours of each."""
    wide = mask | mask << 1 | mask >> 1
    return wide | wide << STRIDE | wide >> STRIDE


def joined_part(start: int, within: int, *, corners: bool) -> int:
    """The cells of `within` that can be reached from `start`."""
    grow = with_corners if corners else with_sides
    while (wider := grow(start) & within | start) != start:
        start = wider
    return start


def joined_parts(mask: int, *, corners: bool) -> Iterator[int]:
    while mask:
        part = joined_part(mask & -mask, mask, corners=corners)
        yield part
        mask ^= part


def random_cell(mask: int, random: Random) -> Cell:
    """One cell of a mask that is not empty, each as likely as any other."""
    digits = bin(mask).replace("1", "0", random.randrange(mask.bit_count()))
    y, x = divmod(len(digits) - 1 - digits.index("1"), STRIDE)
    return x, y
