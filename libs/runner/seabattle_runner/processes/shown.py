"""The number that a bot shows for each cell: reading its `show` line, and the map's stored form."""

import math
import re
import struct
import zlib
from typing import Any, NamedTuple, TypeAlias

from seabattle_engine import Ruleset
from seabattle_engine.cells import cell_name
from seabattle_errors import InputError

Cells: TypeAlias = list[list[float | None]]

IS_SHOW = re.compile(rb'\s*\{[^\n]*?"type"\s*:\s*"show"')
# As C, Java, Python and Rust print them. JSON has none of these.
_NOT_FINITE = re.compile(rb"(?<=[\[,\s])[+-]?(?:nan|inf(?:inity)?)(?=[\],\s])", re.IGNORECASE)
_NAN = "NaN"
_LARGEST = 3.4e38  # Of four bytes.
_RAW = -9  # With no header, and a window that takes no time to set up.


class ShowError(InputError):
    """A map cannot be drawn."""


class Shown(NamedTuple):
    packed: bytes
    blanked: str | None  # The first cell whose number cannot be drawn.


def as_json(line: bytes) -> bytes:
    """Quote the NaNs and infinities in a line."""
    return _NOT_FINITE.sub(b'"%b"' % _NAN.encode(), line)


def pack(cells: Any, rules: Ruleset) -> Shown:
    """Pack a line's `cells`, at four bytes a cell or fewer. Raises `ShowError`."""
    width, height = rules.width, rules.height
    wanted = f"its cells must be {height} rows of {width} numbers"
    if type(cells) is not list or any(type(row) is not list for row in cells):
        raise ShowError(f"{wanted}, as in [[0,1,…],…]")
    if len(cells) != height:
        raise ShowError(f"{wanted}, and the rows are {len(cells):,}")
    if odd := [len(row) for row in cells if len(row) != width]:
        raise ShowError(f"{wanted}, and a row has {odd[0]:,}")
    values, blanked = [value for row in cells for value in row], None
    for place, value in enumerate(values):
        if isinstance(value, (float, int)) and -_LARGEST <= value <= _LARGEST:
            continue
        if value is not None:
            name = cell_name((place % width, place // width))
            if value != _NAN and not isinstance(value, (float, int)):
                raise ShowError(f"{wanted}, and {name} has {repr(value)[:40]}")
            blanked = blanked or name
        values[place] = math.nan
    return Shown(zlib.compress(struct.pack(f"<{len(values)}f", *values), 1, _RAW), blanked)


def unpack(packed: bytes, rules: Ruleset) -> Cells | None:
    """Give the rows, or None if these are no map of that board."""
    form = struct.Struct(f"<{rules.width * rules.height}f")
    try:
        values = form.unpack(zlib.decompressobj(_RAW).decompress(packed, form.size))
    except (zlib.error, struct.error):
        return None
    # Seven digits are all that four bytes hold, so 0.1 comes back as 0.1.
    flat = [float(f"{value:.7g}") if math.isfinite(value) else None for value in values]
    return [flat[start : start + rules.width] for start in range(0, len(flat), rules.width)]
