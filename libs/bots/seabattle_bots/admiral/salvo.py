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
    struck = (table.decks @ aimed.T).astype(int)
    positions = np.flatnonzero((struck <= counts).all(axis=1))
    prior = np.log((liking_from_counts(table, aimed, counts) if liking is None else liking)[positions])
    kind, struck, counts = table.kind[positions], struck[positions][:, counts > 0], counts[counts > 0]
    crowding = Crowding(table, positions, np.ones(len(positions), bool), table.units)

    # How well it suits each salvo that a unit of each kind takes 0, 1, 2… of its hits.
    suits = np.ones((len(table.units), len(counts), counts.max(initial=0) + 1))
    places = (
        np.ravel_multi_index((kind[:, None], np.arange(len(counts)), struck), suits.shape)
        if len(counts)
        else struck
    )
    for _ in range(_ROUNDS):
        weights = np.log(suits.ravel()[places]).sum(axis=1) + np.log(crowding.room() + 1e-300) + prior
        weights = np.exp(
            weights - np.maximum.reduceat(weights, np.searchsorted(kind, np.arange(len(suits))))[kind]
        )
        crowding.refine(weights)
        if len(counts):
            takes = np.bincount(places.ravel(), np.repeat(weights, len(counts)), suits.size).reshape(
                suits.shape
            )
            suits = np.sqrt(suits * _rest_makes_up(takes / suits, table.units, counts))
    chances: Array = (weights * (table.units / np.bincount(kind, weights))[kind]) @ table.decks[positions]
    return chances


def _rest_makes_up(takes: Array, units: Array, counts: Array) -> Array:
    """The chance that all the other units take the rest of a salvo's hits: a convolution, by FFT."""
    most = takes.shape[2] - 1
    length = min(int(units.sum()) * most, 4 * most + 16) + 1
    waves = np.fft.rfft(takes / takes.sum(axis=2, keepdims=True), length)
    others = units[None, :] - np.eye(len(units), dtype=int)
    sums = np.fft.irfft((waves[None] ** others[:, :, None, None]).prod(axis=1), length)
    rest = counts[:, None] - np.arange(most + 1)
    chance = np.take_along_axis(sums, np.maximum(rest, 0)[None], axis=2) * (rest >= 0)
    suits: Array = np.maximum(chance / np.maximum(chance.max(axis=2, keepdims=True), 1e-12), _UNLIKELY)
    return suits
