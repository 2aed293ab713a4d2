"""Where the enemy's units are, given the answers to single shots.

Every way to explain the hits and sinkings is listed, and weighed by the room that it leaves the rest.
"""

from typing import NamedTuple

import numpy as np

from .crowding import Crowding
from .damage import Answers, Damage, damage_of
from .positions import Array, PositionTable
from .styles import liking_of

_ROUNDS = 4
_MOST_EXPLANATIONS = 1500


class Odds(NamedTuple):
    positions: Array
    chance: Array  # That a unit still afloat lies there.
    wounded: Array


def weights_of(table: PositionTable, answers: Answers, liking: Array | None = None) -> Array:
    """Weighs each position by the rival's liking for it, and by the room that it leaves the other units.

    `liking` is for a rival whose way of hiding is known. Otherwise that is inferred.
    """
    damage, possible = damage_of(table, answers)
    positions, afloat = possible.nonzero()[0], damage.afloat
    liking = (liking_of(table, damage.sunk, possible, afloat) if liking is None else liking)[positions]
    crowding, free = Crowding(table, positions, afloat), liking * ~damage.wounded[positions]
    crowding.refine(free)
    for _ in range(_ROUNDS - 1):
        crowding.refine(crowding.room() * free)
    weights = np.zeros(len(possible))
    weights[positions] = crowding.room() * liking
    return weights


def odds_of(table: PositionTable, answers: Answers, weights: Array) -> Odds | None:
    """None if the likeliest explanations all come to nothing. The `weights` may be from earlier answers."""
    damage, possible = damage_of(table, answers)
    positions, afloat = possible.nonzero()[0], damage.afloat
    kind, wounded, weights = table.kind[positions], damage.wounded[positions], weights[positions]
    hurt = positions[wounded]
    if not len(hurt):
        return Odds(positions, _shared_out(afloat, kind, weights), wounded)
    free = weights * ~wounded
    # Against the weight that a unit has while it is unhurt. One that can be nowhere else must be at a hit.
    share = weights / (np.bincount(kind, free, len(afloat)) + 1e-9)[kind]
    explained = _explain(table, damage, hurt, share[wounded])
    if explained is None:
        return None
    unhurt = np.maximum(afloat - np.bincount(kind[wounded], explained, len(afloat)), 0)
    free *= np.maximum(1 - explained.dot(table.clashes(hurt, positions)), 1e-6)
    chance = _shared_out(unhurt, kind, free)
    chance[wounded] = explained
    return Odds(positions, chance, wounded)


def _shared_out(units: Array, kind: Array, weights: Array) -> Array:
    """Shares the units of each kind among its positions."""
    chance: Array = weights * (units / (np.bincount(kind, weights, len(units)) + 1e-300))[kind]
    return chance


def _explain(table: PositionTable, damage: Damage, hurt: Array, share: Array) -> Array | None:
    """The chance of each `hurt` position, over the sets of units that cover every hit without a clash."""
    wrecks, parts = damage.unsure, np.concatenate([hurt, *damage.unsure])
    covers, kind = table.covering[damage.unexplained].take(parts, 1), table.kind[parts]
    if not wrecks and covers.all():  # One unit has taken all the hits, as it mostly has.
        weight = share * damage.afloat[kind]
        return weight / total if (total := weight.sum()) else None
    # An explanation that is not extended takes the last row of these, which changes nothing.
    fits = np.vstack([table.clashes(parts, parts) == 0, np.ones(len(parts), bool)])
    uses = np.zeros((len(parts) + 1, len(damage.afloat)), int)
    uses[np.arange(len(hurt)), kind[: len(hurt)]] = 1
    covers = np.hstack([covers, np.zeros((len(covers), 1), bool)])
    # A row for each explanation so far.
    taken, weight = np.zeros((1, 0), int), np.ones(1)
    allowed, spare = fits[-1:], damage.afloat[None, :]
    owner = np.repeat(np.arange(-1, len(wrecks)), [len(hurt), *map(len, wrecks)])

    for step in range(len(wrecks) + len(covers)):
        if step < len(wrecks):
            done, choices = np.zeros(len(weight), bool), (owner == step).nonzero()[0]
            gain = allowed.take(choices, 1)
        elif (done := covers[step - len(wrecks)][taken].any(axis=1)).all():
            continue
        else:
            choices = covers[step - len(wrecks), : len(hurt)].nonzero()[0]
            gain = (allowed.take(choices, 1) & ~done[:, None]) * share[choices] * spare.take(kind[choices], 1)
        (kept,), (rows, added) = done.nonzero(), gain.nonzero()
        weights = np.concatenate([weight[kept], weight[rows] * gain[rows, added]])
        if not len(weights):
            return None
        rows = np.concatenate([kept, rows])
        added = np.concatenate([np.full(len(kept), len(parts)), choices[added]])
        best = np.argsort(-weights, kind="stable")[:_MOST_EXPLANATIONS]
        rows, added, weight = rows[best], added[best], weights[best] / weights[best[0]]
        taken = np.column_stack([taken.take(rows, 0), added])
        allowed = allowed.take(rows, 0) & fits.take(added, 0)
        spare = spare.take(rows, 0) - uses.take(added, 0)
    chance: Array = np.bincount(taken.ravel(), weight.repeat(taken.shape[1]), len(hurt)) / weight.sum()
    return chance[: len(hurt)]
