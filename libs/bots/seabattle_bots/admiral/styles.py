"""A belief over how the rival hides, which follows from what this game has shown and from nothing else.

A style is a way to weigh a unit's positions, given the units that were placed before it. The wrecks are
taken to have been placed first, in the order of their sinking. People often hide boats, the units of one
cell, otherwise than ships, so the belief is over a style for each.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .crowding import Crowding
from .positions import Array, PositionTable, lie_of

# A style's log weight for each measure of a position, and how many players hide their ships so.
_STYLES = {
    #            edge, corner, cleared, distance
    "uniform": ((0.0, 0.0, 0.0, 0.0), 0.50),
    "edges": ((4.0, 0.0, 0.0, 0.0), 0.10),
    "packed": ((0.0, 0.0, -0.7, 0.0), 0.15),
    "huddled": ((0.0, 0.0, 0.0, -0.9), 0.05),
    "spread": ((0.0, 0.0, 0.0, 0.9), 0.07),
    "corners": ((0.0, 5.0, 0.0, 0.0), 0.07),
    "inland": ((-4.0, 0.0, 0.0, 0.0), 0.06),
}
_WEIGHTS = np.array([weights for weights, _ in _STYLES.values()], np.float32)
_SHARES = np.array([share for _, share in _STYLES.values()])
_EVERY = np.ones(len(_SHARES))  # A product with it sums over the styles, sooner than `sum` does.
# Given the ships' style, the boats are hidden in the same, or uniformly, or in any.
_SAME, _UNIFORM, _ANY = 0.4, 0.45, 0.15
_PRIOR = _SHARES[:, None] * (
    _SAME * np.eye(len(_SHARES)) + _UNIFORM * np.eye(len(_SHARES))[0] + _ANY * _SHARES
)
# Nobody keeps to a style with every unit.
_LAPSES = 0.08
_FARTHEST = 5
_ROUNDS = 4


class _Placing(NamedTuple):
    """How each style would place the next unit, once some wrecks are there."""

    chances: Array  # By style and position. They add up to 1 for each kind.
    liking: Array  # The same, over the uniform style's.
    fit: Array  # The log chance of those wrecks, for ships and for boats, by style.


def liking_of(table: PositionTable, wrecks: tuple[int, ...], possible: Array, afloat: Array) -> Array:
    """For each position, how much likelier it is than if the rival hid uniformly."""
    placing = _placing(table, wrecks)
    # A style loses credit for each unit afloat that it would have put where shots have missed.
    unseen = np.add.reduceat(placing.chances * possible, table.starts, 1, float) + 1e-9
    ships, boats = placing.fit + (_sorts(table) * afloat) @ np.log(unseen.T)
    return _mixed(table, placing, ships[:, None] + boats, unseen)


def liking_from_counts(table: PositionTable, struck: Array, shots: Array, counts: Array) -> Array:
    """The same in salvo, from each one's hits on each position, its shots and its hits in all."""
    placing = _placing(table, ())
    ships, boats = ((_sorts(table) * table.units)[:, None, table.kind] * placing.chances) @ struck.T
    hit = np.clip((ships[:, None] + boats) / np.maximum(shots, 1), 0.01, 0.99)
    return _mixed(table, placing, np.log(hit) @ counts + np.log(1 - hit) @ (shots - counts), np.ones(1))


def _mixed(table: PositionTable, placing: _Placing, fit: Array, unseen: Array) -> Array:
    """`fit` is the log chance of what was seen, by the ships' style and the boats'."""
    belief = _PRIOR * np.exp(fit - fit.max())
    by_kind = np.array([_EVERY @ belief.T, _EVERY @ belief]).T @ _sorts(table) / unseen
    liking: Array = _EVERY @ (by_kind.repeat(table.lengths, 1) * placing.liking)
    return liking / table.by_kind(np.maximum, liking)


@lru_cache(maxsize=8)
def _sorts(table: PositionTable) -> Array:
    """A row that marks the kinds of ship, and one for the kinds of boat."""
    size = table.size[table.starts]
    return np.array([size > 1, size == 1], float)


@lru_cache(maxsize=8)
def _room(table: PositionTable) -> Array:
    """Even a uniform fleet favours the edges, where a unit leaves more room for the others."""
    crowding = Crowding(table, np.arange(len(table.kind)), table.units)
    for _ in range(_ROUNDS):
        crowding.refine(crowding.room())
    return np.maximum(crowding.room(), 1e-30)


# It holds the games that one process plays at once. Any entry could be worked out again.
@lru_cache(maxsize=128)
def _placing(table: PositionTable, wrecks: tuple[int, ...]) -> _Placing:
    fit = np.zeros((2, len(_SHARES)))
    if wrecks:
        before, last = _placing(table, wrecks[:-1]), wrecks[-1]
        fit += before.fit
        fit[int(table.size[last] == 1)] += np.log(before.chances[:, last] + 1e-30)
    taken = list(wrecks)
    cleared = table.berths[taken].any(axis=0)
    lie = lie_of(table)
    distance = np.zeros(len(table.kind), np.float32)
    if wrecks:
        nearest = lie.distances[table.decks[taken].any(axis=0)].min(axis=0)
        distance = table.decks @ np.minimum(nearest, _FARTHEST).astype(np.float32) / table.size
    measures = np.array([lie.edge, lie.corner, table.berths @ ~cleared, distance], np.float32)
    logs = _WEIGHTS @ measures
    liking = np.exp(logs - table.by_kind(np.maximum, logs))
    uniform = (table.decks @ cleared == 0) * _room(table) ** (1 - len(wrecks) / table.units.sum())
    uniform /= table.by_kind(np.add, uniform) + 1e-30
    liking /= table.by_kind(np.add, liking * uniform) + 1e-30
    liking = np.minimum(liking, 1e6) * (1 - _LAPSES) + _LAPSES
    return _Placing((liking * uniform).astype(np.float32), liking.astype(np.float32), fit)
