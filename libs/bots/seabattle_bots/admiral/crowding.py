"""How much room each position leaves for the rest of the fleet, by belief propagation between its units."""

from itertools import pairwise

import numpy as np

from .positions import Array, PositionTable

# The work grows with the square of this. With more positions open, units are far apart and it matters little.
_MOST_POSITIONS = 900
# NumPy is slower with Python's own floats.
_LEAST_ROOM, _KEPT, _NEW, _TINY = map(np.array, (1e-3, 0.2, 0.8, 1e-300))


class Crowding:
    """`positions` are those to weigh, in the table's order. `afloat` has the units of each kind."""

    def __init__(self, table: PositionTable, positions: Array, afloat: Array) -> None:
        edges, units = positions.searchsorted(table.edges).tolist(), afloat.tolist()
        self._size = size = len(positions)
        self._matters = 0 < size <= _MOST_POSITIONS and sum(units) > 1
        if not self._matters:
            return
        # The kinds that have some of the positions: the first of those, their end, and the number of units.
        spans = [(a, b, count) for (a, b), count in zip(pairwise(edges), units, strict=True) if a < b]
        self._starts, self._lengths, counts = np.array([(a, b - a, count) for a, b, count in spans]).T.copy()
        kinds = np.arange(len(spans))
        # In `_clear`: the row of each unit, and each position's place in the row of its own kind.
        self._units, self._own = kinds.repeat(counts), (kinds * size).repeat(self._lengths) + np.arange(size)
        # For each kind and position: the chance that one unit of that kind keeps clear of it.
        self._clear = np.ones((len(spans), size))
        self._told, self._met = told, met = np.zeros((2, len(spans), size), np.float32)
        clashes = table.clashes(positions, positions)
        # Views for what a unit of one kind tells one of another, made once for all rounds.
        self._pairs = [
            (told[hearer, a:b], clashes[a:b, c:d], met[teller, c:d])
            for teller, (a, b, count) in enumerate(spans)
            for hearer, (c, d, _) in enumerate(spans)
            if count > 1 or teller != hearer
        ]

    def room(self) -> Array:
        """For each position, the chance that all the other units keep clear of it."""
        if not self._matters:
            return np.ones(self._size)
        room: Array = np.multiply.reduce(self._clear.take(self._units, 0)) / self._clear.take(self._own)
        return room

    def refine(self, weights: Array) -> None:
        """One round, given each position's present weight, its room included, or 0 if it is not free."""
        if not self._matters:
            return
        # A unit is told where this one would lie without it, or each would hear its own echo.
        without = weights / self._clear
        without /= (np.add.reduceat(without, self._starts, 1) + _TINY).repeat(self._lengths, 1)
        self._told[:] = without
        for told, clashes, met in self._pairs:
            np.matmul(told, clashes, met)
        self._clear *= _KEPT
        self._clear += _NEW * np.maximum(1 - self._met, _LEAST_ROOM)
