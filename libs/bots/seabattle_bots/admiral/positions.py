"""Every position that a ruleset's units can take, as matrices. Cells are numbered in reading order."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from seabattle_engine import Ruleset
from seabattle_engine.fleet import berth
from seabattle_engine.masks import STRIDE
from seabattle_engine.uniform import positions_of
from seabattle_sdk.arrays import grids_of

Array: TypeAlias = NDArray[Any]
_MOST_POSITIONS = 12_000


def flags_of(rules: Ruleset, mask: int) -> Array:
    """For each cell, whether the mask has it. For a single mask, `rows_of` takes twice as long."""
    rows = np.ndarray((rules.height, STRIDE // 8), np.uint8, mask.to_bytes(STRIDE * STRIDE // 8, "little"))
    return np.unpackbits(rows, 1, rules.width, "little").ravel().view(bool)


def rows_of(rules: Ruleset, masks: Sequence[int]) -> Array:
    """A row of ones and zeros for each mask."""
    return grids_of(rules, masks).reshape(len(masks), -1).astype(np.float32)


class PositionTable:
    """Units of one zone and size are one kind. Positions are in the order of their kinds."""

    def __init__(self, rules: Ruleset, kinds: dict[tuple[str, int], list[int]]) -> None:
        units = Counter(
            (squadron.zone, squadron.size) for squadron in rules.fleet for _ in range(squadron.count)
        )
        masks = [mask for positions in kinds.values() for mask in positions]
        self.rules = rules
        self.kinds = list(kinds)
        self.units = np.array([units[kind] for kind in kinds])
        self.lengths = np.array([len(positions) for positions in kinds.values()])
        self.kind = np.arange(len(kinds)).repeat(self.lengths)
        self.edges = np.append(0, self.lengths.cumsum())
        self.starts = self.edges[:-1]  # Each kind's first position.
        self.spans = [slice(*ends) for ends in pairwise(self.edges.tolist())]
        self.masks = masks
        self.decks = rows_of(rules, masks)
        self.berths = rows_of(rules, [berth(mask, rules.touching) for mask in masks])
        self.size = self.decks.sum(axis=1)
        # The same, by cell and then by position.
        self.covering = np.ascontiguousarray(self.decks.T, bool)
        self.bordering = np.ascontiguousarray(self.berths.T, bool)
        # Each position's cells, down a column. A short unit repeats its last.
        ends, nth = self.size.astype(int).cumsum(), np.arange(int(self.size.max()))[:, None]
        self._cells = self.decks.nonzero()[1][np.minimum(np.append(0, ends[:-1]) + nth, ends - 1)]

    def clashes(self, some: Array, others: Array) -> Array:
        """1 for each pair of positions that cannot both be taken."""
        near = self.bordering.take(others, 1).take(self._cells.take(some, 1), 0)
        clashing: Array = np.bitwise_or.reduce(near.view(np.uint8)).astype(np.float32)
        return clashing

    def by_kind(self, combine: np.ufunc, values: Array) -> Array:
        """For each position along the last axis, the sum or the greatest of its kind's values."""
        return combine.reduceat(values, self.starts, -1).repeat(self.lengths, -1)


def position_table(rules: Ruleset) -> PositionTable | None:
    """None where the positions are too many."""
    return _position_table(msgspec.json.encode(rules))


@lru_cache(maxsize=8)
def _position_table(text: bytes) -> PositionTable | None:
    rules = msgspec.json.decode(text, type=Ruleset)
    kinds = {(squadron.zone, squadron.size): positions_of(rules, squadron) or [] for squadron in rules.fleet}
    if not all(kinds.values()) or sum(map(len, kinds.values())) > _MOST_POSITIONS:
        return None
    return PositionTable(rules, kinds)


class Lie(NamedTuple):
    """Where each position lies in its zone."""

    edge: Array  # 1 along the border, and about half with only an end on it.
    corner: Array  # From 1 in a corner to 0 in the middle.
    distances: Array  # Between each two cells, in a king's moves.


def cell_lies(rules: Ruleset) -> tuple[Array, Array]:
    """`edge` and `corner` for single cells."""
    ys, xs = np.divmod(np.arange(rules.width * rules.height), rules.width)
    edge, corner = np.zeros((2, len(xs)), np.float32)
    for x0, y0, x1, y1 in rules.zones.values():
        across, down = np.minimum(xs - x0, x1 - xs), np.minimum(ys - y0, y1 - ys)
        inside = (across >= 0) & (down >= 0)
        edge[inside] = (np.minimum(across, down) == 0)[inside]
        corner[inside] = 1 - (np.maximum(across, down) / max((x1 - x0) // 2, (y1 - y0) // 2, 1))[inside]
    return edge, corner


@lru_cache(maxsize=8)
def lie_of(table: PositionTable) -> Lie:
    edge, corner = (table.decks @ cells / table.size for cells in cell_lies(table.rules))
    ys, xs = np.divmod(np.arange(table.decks.shape[1], dtype=np.int16), table.rules.width)
    return Lie((edge + (edge > 0)) / 2, corner, np.maximum(abs(xs - xs[:, None]), abs(ys - ys[:, None])))
