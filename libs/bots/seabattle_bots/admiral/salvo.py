"""Where the enemy's units are, given only how many shots of each salvo hit."""

from collections.abc import Sequence

import numpy as np

from seabattle_engine import Salvo
from seabattle_engine.masks import mask_of

from .crowding import Crowding
from .positions import Array, PositionTable, rows_of
from .styles import liking_from_counts

_ROUNDS = 8
_UNLIKELY = 1e-6


def chances_from_counts(table: PositionTable, salvos: Sequence[Salvo], liking: Array | None = None) -> Array:
    """For each cell, the chance of a deck. Units and salvos tell each other what they expect.

    `liking` is as for `odds_of`.
    """
    counts = np.array([salvo.hits for salvo in salvos] or [0])
    aimed = rows_of(table.rules, [mask_of(salvo.cells) for salvo in salvos] or [0])
    struck = aimed @ table.decks.T
    if liking is None:
        liking = liking_from_counts(table, struck, aimed.sum(axis=1), counts)
    positions = np.flatnonzero((struck <= counts[:, None]).all(axis=0))
    kind, prior = table.kind[positions], np.log(liking[positions])
    struck, counts = struck[counts > 0].take(positions, 1).astype(int), counts[counts > 0]
    crowding, starts = Crowding(table, positions, table.units), positions.searchsorted(table.starts)

    # How well it suits each salvo that a unit of each kind takes 0, 1, 2… of its hits.
    suits = np.ones((len(table.units), len(counts), counts.max(initial=0) + 1))
    places = (kind * len(counts) + np.arange(len(counts))[:, None]) * suits.shape[2] + struck
    rest = _Rest(table.units, counts)
    for left in reversed(range(_ROUNDS)):
        weights = np.log(suits).take(places).sum(axis=0) + np.log(crowding.room() + 1e-300) + prior
        weights = np.exp(weights - np.maximum.reduceat(weights, starts)[kind])
        if left:
            crowding.refine(weights)
        if left and len(counts):
            takes = np.bincount(places.ravel(), weights[None].repeat(len(counts), 0).ravel(), suits.size)
            suits = np.sqrt(suits * rest.makes_up(takes.reshape(suits.shape) / suits))
    chances: Array = (weights * (table.units / np.bincount(kind, weights))[kind]) @ table.decks[positions]
    return chances


class _Rest:
    """The rest of the fleet, for a unit of each kind."""

    def __init__(self, units: Array, counts: Array) -> None:
        most, kinds = int(counts.max(initial=0)), np.arange(len(units))
        self._length = length = min(int(units.sum()) * most, 4 * most + 16) + 1
        self._others = np.array([kinds.repeat(units - (kinds == kind)) for kind in kinds]).T
        rest = counts[:, None] - np.arange(most + 1)
        self._places = np.arange(len(units) * len(counts)).reshape(len(units), -1, 1) * length + rest
        self._possible = rest >= 0

    def makes_up(self, takes: Array) -> Array:
        """The chance that it takes the rest of a salvo's hits: a convolution, by FFT."""
        waves = np.fft.rfft(takes / takes.sum(axis=2, keepdims=True), self._length)
        sums = np.fft.irfft(waves.take(self._others, 0).prod(axis=0), self._length)
        chance = sums.take(self._places) * self._possible
        suits: Array = np.maximum(chance / np.maximum(chance.max(axis=2, keepdims=True), 1e-12), _UNLIKELY)
        return suits
