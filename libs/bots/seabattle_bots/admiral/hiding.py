"""Where the admiral puts its own fleet.

The figures here were fitted by simulation, on boards that the published ones do not use. Where one is a
range, each fleet draws its own value from it, so that a shooter cannot count on any.
"""

from functools import lru_cache
from itertools import combinations
from random import Random

import numpy as np

from seabattle_engine import Fleet, Ruleset, random_fleet
from seabattle_engine.masks import cells_of, mask_of, with_sides

from .dutchman import chances_afloat, trail_of
from .packing import Packing
from .positions import Array, PositionTable, cell_lies, position_table, rows_of

_PULLS = np.linspace(0.7, 3, 14)
# In cells of water. Of the ways to pack as tightly, it prefers those that leave some corners empty.
_CORNER_COST = 0.9
_MIXING_SWEEPS = 5
# Boats that merely avoid each other drift to the shore, where a shooter who counts fleets looks first.
_BOATS_PULL, _BOATS_PULL_IN_SALVO = (-0.25, -0.05), (-0.7, -0.1)
# At 1 no cell is a better guess than another. Beyond it the edges gain, where shooters look last.
_EVENNESS = (1.2, 2.2)
_EVENING_ROUNDS = 12
# It takes the least exposed of so many random places. With more, a shooter soon learns to look there.
DUTCHMAN_PLACES = 4


def hidden_fleet(rules: Ruleset, random: Random) -> Fleet:
    if rules.movable:
        fleets = [random_fleet(rules, random) for _ in range(DUTCHMAN_PLACES)]
        decks = rows_of(rules, [mask_of(ship) for (ship,) in fleets])
        return fleets[int(np.argmin(decks @ chances_afloat(rules, trail_of(rules, (), 0), random)))]
    if (table := position_table(rules)) is None:
        return random_fleet(rules, random)
    packing = Packing(table, random)
    if rules.shots == 1 and rules.touching != "anywhere" and not packing.is_ship.all():
        units = _with_room_for_boats(packing, table, random)
    else:
        units = _evenly(packing, table, random)
    return tuple(tuple(cells_of(unit)) for unit in units)


def _with_room_for_boats(packing: Packing, table: PositionTable, random: Random) -> list[int]:
    """Boats, the units of one cell, are found last and only by luck. So the ships lie where their wrecks will
    clear the least water, and the boats go anywhere in the rest.
    """
    ships, boats = packing.is_ship, ~packing.is_ship
    costs = _corner_costs(table)
    for pull in _PULLS if ships.any() else ():
        packing.sweep(ships, ships, pull, -np.float32(pull) * costs)
        packing.sweep(boats, ships, -1)  # Out of the ships' way.
    pull = random.uniform(*_BOATS_PULL)
    for _ in range(_MIXING_SWEEPS):
        packing.sweep(boats, ships | boats, pull)
    return packing.fleets()[(packing.cleared(ships) + packing.total(ships, costs)).argmin()]


@lru_cache(maxsize=8)
def _corner_costs(table: PositionTable) -> Array:
    costs: Array = _CORNER_COST * (table.decks @ (cell_lies(table.rules)[1] == 1))
    return costs


def _evenly(packing: Packing, table: PositionTable, random: Random) -> list[int]:
    """Where they may touch, ships that do are harder to tell apart."""
    ships, boats = packing.is_ship, ~packing.is_ship
    bias, pull = random.uniform(*_EVENNESS) * _evening(table), random.uniform(*_BOATS_PULL_IN_SALVO)
    for _ in range(_MIXING_SWEEPS):
        packing.sweep(ships, ships, 0, bias)
        packing.sweep(boats, ships | boats, pull)
    return max(
        packing.fleets(), key=lambda units: sum(with_sides(a) & b > 0 for a, b in combinations(units, 2))
    )


@lru_cache(maxsize=8)
def _evening(table: PositionTable) -> Array:
    """Log weights of positions, under which each kind of unit covers all its cells about equally."""
    logs = np.zeros(len(table.kind))
    for kind in range(len(table.kinds)):
        decks = table.decks[own := table.kind == kind]
        for _ in range(_EVENING_ROUNDS):
            cover = np.log(np.exp(logs[own]) @ decks + 1e-30)
            logs[own] -= decks @ cover / table.size[own]
    return logs
