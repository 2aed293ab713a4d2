"""Which cell is worth most. The likeliest hit is not always the quickest way to clear a board.

The weights were fitted by simulation, on boards that the published figures do not use.
"""

from functools import lru_cache

import numpy as np

from seabattle_engine import Cell, Ruleset

from .odds import Odds
from .positions import Array, PositionTable

# Where units may not touch. One of a single cell is sought last, when the wrecks have cleared what they can.
_BOAT, _WOUNDED = 0.05, 7.0
_WASTE_WHILE_HUNTING, _WASTE_WHILE_FINISHING = 0.85, 2.6
# Where they may. The shortest unit is the hardest to find, so its lattice counts most.
_SHORTEST, _LONGER, _WHILE_FINISHING = 0.24, 0.06, 0.25
_LONGEST_ON_A_LATTICE = 4
# In a salvo, by a cell's distance from one already chosen. Counts tell most of shots two apart in a line.
_BESIDE, _TWO_APART = -0.3, 0.2


def worth(table: PositionTable, odds: Odds) -> Array:
    """On a log scale, for each cell."""
    positions, chance, wounded = odds.positions, odds.chance.astype(np.float32), odds.wounded
    decks, finishing = table.decks.take(positions, 0), chance.dot(wounded) > 0.5
    if table.rules.touching == "anywhere":
        lattices = _lattices(table, odds, decks) * (_WHILE_FINISHING if finishing else 1)
        return _log(chance.dot(decks)) + lattices
    values, beside = _ships_first(table)
    values = values[positions]
    values[wounded] = _WOUNDED
    hit = (chance * values).dot(decks)
    # A miss beside a ship is wasted: sinking the ship would have cleared that cell for nothing.
    waste = chance.dot(beside.take(positions, 0))
    cost: Array = _WASTE_WHILE_FINISHING * waste if finishing else _WASTE_WHILE_HUNTING * np.log(waste + 0.1)
    return _log(hit) - cost


@lru_cache(maxsize=8)
def _ships_first(table: PositionTable) -> tuple[Array, Array]:
    """For each position: what a first hit on it is worth, and the cells beside it if it is a ship's."""
    ships = table.size > 1
    return np.where(ships, 1, _BOAT).astype(np.float32), (table.berths - table.decks) * ships[:, None]


def spacing(rules: Ruleset, chosen: Cell) -> Array:
    """What choosing one cell for a salvo adds to the worth of the others."""
    ys, xs = np.divmod(np.arange(rules.width * rules.height), rules.width)
    across, down = abs(xs - chosen[0]), abs(ys - chosen[1])
    added: Array = _BESIDE * (np.maximum(across, down) == 1) + _TWO_APART * (
        (across + down == 2) & (across != down)
    )
    return added


def _log(values: Array) -> Array:
    logs: Array = np.log(values.astype(float) + 1e-30)
    return logs


def _lattices(table: PositionTable, odds: Odds, decks: Array) -> Array:
    """A ship of n cells crosses every nth diagonal. Favour the set of diagonals that is nearest to done."""
    ys, xs = np.divmod(np.arange(decks.shape[1]), table.rules.width)
    bonus, sizes = np.zeros(decks.shape[1]), table.size[odds.positions] * ~odds.wounded
    lengths = [int(size) for size in np.unique(sizes) if 1 < size <= _LONGEST_ON_A_LATTICE]
    for length in lengths:
        needed = decks[sizes == length].any(axis=0)
        families = [(xs + ys) % length] + [(xs - ys) % length + length] * (length > 2)
        left = sum(np.bincount(family, needed, len(families) * length) for family in families)
        nearness = np.exp(np.min(left) - left)
        weight = _SHORTEST if length == lengths[0] else _LONGER
        bonus += weight * sum(nearness[family] for family in families) / nearness.sum()
    return bonus
