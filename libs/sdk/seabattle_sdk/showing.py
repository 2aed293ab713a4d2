"""What `Bot.show` takes, and how that becomes a `show` line."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from operator import index
from typing import Any, Literal, TypeAlias

from seabattle_engine import Ruleset, parse_cell
from seabattle_errors import InputError

Number: TypeAlias = float | Literal["NaN"] | None

# Set only where a runner reads `show` lines. Everywhere else a map is checked for its kind, and dropped.
viewer: ContextVar[Callable[[Any], None] | None] = ContextVar("viewer", default=None)


def check_kind(numbers: Any) -> None:
    """Raise unless it is a kind of map. No more is looked at, so a bot fails alike wherever it plays."""
    if isinstance(numbers, Mapping):
        return
    if hasattr(numbers, "ndim"):
        if numbers.ndim == 2:
            return
        given = f"an array of the shape {tuple(numbers.shape)}"
    elif not _is_row(numbers):
        given = repr(numbers)[:40]
    elif not numbers or _is_row(numbers[0]):
        return
    else:
        given = f"a {type(numbers).__name__} that starts with {repr(numbers[0])[:40]}"
    raise TypeError(
        "show takes rows of numbers, as in rows[y][x], a two-dimensional array, "
        f"or a dict such as {{(x, y): number}}. It was given {given}"
    )


def _is_row(value: Any) -> bool:
    return getattr(value, "ndim", 0) == 1 or (
        isinstance(value, Sequence) and not isinstance(value, (str, bytes))
    )


def rows_of(numbers: Any, rules: Ruleset) -> list[list[Number]]:
    """Give a map as a `show` line has it. Raises `ValueError` with words for the log."""
    width, height = rules.width, rules.height
    if isinstance(numbers, Mapping):
        rows: list[list[Number]] = [[None] * width for _ in range(height)]
        for key, value in numbers.items():
            x, y = _cell(key)
            if not (0 <= x < width and 0 <= y < height):
                raise ValueError(f"{key!r} is not on the board")
            rows[y][x] = _number(value)
        return rows
    if len(numbers) != height or not all(_is_row(row) and len(row) == width for row in numbers):
        lengths = {len(row) if _is_row(row) else 1 for row in numbers[:100]}
        of = " or ".join(f"{length:,}" for length in sorted(lengths)[:3]) or "0"
        raise ValueError(f"the board has {height} rows of {width}, and it has {len(numbers):,} of {of}")
    listed = numbers.tolist() if hasattr(numbers, "tolist") else numbers
    return [[_number(value) for value in row] for row in listed]


def _cell(key: Any) -> tuple[int, int]:
    try:
        x, y = parse_cell(key) if isinstance(key, str) else key
        return index(x), index(y)
    except (TypeError, ValueError, InputError):
        raise ValueError(f"{repr(key)[:40]} is not a cell, such as (1, 6) or 'b7'") from None


def _number(value: Any) -> Number:
    if value is None:
        return None
    try:
        return float(value) if math.isfinite(value) else "NaN"
    except OverflowError:
        return "NaN"
    except (TypeError, ValueError):
        raise ValueError(f"{repr(value)[:40]} is not a number") from None
