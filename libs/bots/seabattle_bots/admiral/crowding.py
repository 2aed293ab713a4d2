"""How much room each position leaves for the rest of the fleet, by belief propagation between its units."""

import numpy as np

from .positions import Array, PositionTable

# The work grows with the square of this. With more positions open, units are far apart and it matters little.
_MOST_POSITIONS = 900
_LEAST_ROOM = 1e-3


class Crowding:
    """`positions` are those to weigh. The units that are afloat lie in those of them that are `free`."""

    def __init__(self, table: PositionTable, positions: Array, free: Array, afloat: Array) -> None:
        self._kind = kind = table.kind[positions]
        self._rows = [np.flatnonzero(free & (kind == one)) for one in range(len(afloat))]
        self._others = np.maximum(afloat[:, None] - (kind == np.arange(len(afloat))[:, None]), 0)
        # For each kind and position: the chance that one unit of that kind keeps clear of it.
        self._clear = np.ones(self._others.shape, np.float32)
        crowded = len(positions) <= _MOST_POSITIONS and afloat.sum() > 1
        self._clashes = [table.clashes(positions[rows], positions) for rows in self._rows] if crowded else []

    def room(self) -> Array:
        room: Array = np.exp((self._others * np.log(self._clear)).sum(axis=0))
        return room

    def refine(self, weights: Array) -> None:
        """One round, given each position's present weight, its room included."""
        clear, every = self._clear.copy(), np.arange(len(self._kind))
        for kind, (rows, clashes) in enumerate(zip(self._rows, self._clashes, strict=False)):
            # A unit is told where this one would lie without it, or each would hear its own echo.
            without = weights[rows] / self._clear[:, rows]
            without /= without.sum(axis=1, keepdims=True) + 1e-300
            clear[kind] = 1 - (without.astype(np.float32) @ clashes)[self._kind, every]
        self._clear = 0.2 * self._clear + 0.8 * np.maximum(clear, _LEAST_ROOM)
