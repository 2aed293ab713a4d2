"""Fleets whose wrecks clear little water, found by annealing several at once."""

from functools import lru_cache
from random import Random

import numpy as np

from seabattle_engine import random_fleet
from seabattle_engine.masks import mask_of

from .positions import Array, PositionTable

_CHAINS = 8
# A unit marks its berth with 1, and its decks with this: more than the berths on one cell can add up to.
_DECK = 16
_BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))


@lru_cache(maxsize=8)
def _marks(table: PositionTable) -> Array:
    """By position and cell: for a unit whose berth does not count, and for one whose does."""
    return np.array([_DECK * table.decks, _DECK * table.decks + table.berths], np.uint8)


class Packing:
    """Each chain is a legal fleet. A sweep lifts each unit in turn, and puts it down again by chance."""

    def __init__(self, table: PositionTable, random: Random) -> None:
        self._table = table
        self._random = np.random.default_rng(random.getrandbits(64))
        start = sorted(table.masks.index(mask_of(unit)) for unit in random_fleet(table.rules, random))
        self._places = np.tile(start, (_CHAINS, 1))
        self.is_ship = table.size[start] > 1
        self._spans = [table.spans[kind] for kind in table.kind[start]]

    def fleets(self) -> list[list[int]]:
        return [[self._table.masks[place] for place in chain] for chain in self._places]

    def cleared(self, units: Array) -> Array:
        """For each chain, how many cells these units' wrecks would rule out, their own included."""
        cells: Array = self._table.berths[self._places[:, units]].any(axis=1).sum(axis=1)
        return cells

    def total(self, units: Array, by_position: Array) -> Array:
        """For each chain, the sum over where these units lie."""
        sums: Array = by_position[self._places[:, units]].sum(axis=1)
        return sums

    def sweep(self, units: Array, counted: Array, pull: float, bias: Array | None = None) -> None:
        """Each cell that a position clears, and the `counted` do not, lowers its log weight by `pull`."""
        marks, lifted = _marks(self._table), units.nonzero()[0].tolist()
        olds = marks[counted.astype(int)[:, None], self._places.T]
        board = olds.sum(axis=0, dtype=np.uint8)
        # What a cell of a position's berth adds to its log weight, by the marks on it.
        adds = np.zeros(2 * _DECK, np.float32)
        adds[0], adds[_DECK:] = -pull, -1e6
        berths = [self._table.berths[self._spans[unit]] for unit in lifted]
        luck, used = self._gumbel(_CHAINS * sum(map(len, berths))), 0
        for unit, choices in zip(lifted, berths, strict=True):
            span = self._spans[unit]
            board -= olds[unit]
            logs = adds.take(board).dot(choices.T)
            logs += luck[used : (used := used + logs.size)].reshape(logs.shape)
            if bias is not None:
                logs += bias[span]
            self._places[:, unit] = places = logs.argmax(axis=1) + span.start
            board += marks[int(counted[unit])].take(places, 0)

    def _gumbel(self, size: int) -> Array:
        """The generator's own `gumbel` in single precision, which takes half the time."""
        evenly = np.minimum((1 - self._random.random(size)).astype(np.float32), _BELOW_ONE)
        luck: Array = -np.log(-np.log(evenly))
        return luck
