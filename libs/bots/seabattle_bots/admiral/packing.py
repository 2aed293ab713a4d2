"""Fleets whose wrecks clear little water, found by annealing several at once."""

from random import Random

import numpy as np

from seabattle_engine import random_fleet
from seabattle_engine.masks import mask_of

from .positions import Array, PositionTable

_CHAINS = 8


class Packing:
    """Each chain is a legal fleet. A sweep lifts each unit in turn, and puts it down again by chance."""

    def __init__(self, table: PositionTable, random: Random) -> None:
        self._table = table
        self._random = np.random.default_rng(random.getrandbits(64))
        places = {mask: place for place, mask in enumerate(table.masks)}
        start = sorted(places[mask_of(unit)] for unit in random_fleet(table.rules, random))
        self._places = np.tile(start, (_CHAINS, 1))
        self.is_ship = table.size[start] > 1
        ends = [*table.starts[1:], len(table.kind)]
        self._spans = [slice(table.starts[kind], ends[kind]) for kind in table.kind[start]]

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
        table, berths = self._table, self._table.berths
        taken = berths[self._places].sum(axis=1)
        cleared = berths[self._places[:, counted]].sum(axis=1)
        for unit in np.flatnonzero(units):
            span, old = self._spans[unit], berths[self._places[:, unit]]
            taken -= old
            cleared -= old * counted[unit]
            logs = -pull * ((cleared == 0) @ berths[span].T) - 1e6 * (taken @ table.decks[span].T)
            logs = logs + self._random.gumbel(size=logs.shape) + (0 if bias is None else bias[span])
            self._places[:, unit] = logs.argmax(axis=1) + span.start
            taken += (new := berths[self._places[:, unit]])
            cleared += new * counted[unit]
