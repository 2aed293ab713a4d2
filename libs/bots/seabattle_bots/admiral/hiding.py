"""Where the admiral puts its own fleet."""

from random import Random

import numpy as np

from seabattle_engine import Fleet, Ruleset, random_fleet
from seabattle_engine.fleet import berth, squadron_of
from seabattle_engine.masks import cells_of, mask_of

from .dutchman import chances_afloat
from .positions import position_table, rows_of, unit_positions
from .salvo import chances_from_counts

# The best of so many random fleets is at most so many times likelier than it would be by chance.
_FLEETS = 64
_FLEET_CELLS = 4000
_TRIES_A_UNIT = 40


def hidden_fleet(rules: Ruleset, random: Random) -> Fleet:
    sizes = {squadron.size for squadron in rules.fleet}
    if rules.shots == 1 and rules.touching != "anywhere" and 1 in sizes and len(sizes) > 1:
        return _with_room_for_boats(rules, random)
    if rules.movable:
        danger = chances_afloat(rules, [], random)
    elif table := position_table(rules):
        danger = chances_from_counts(table, [])
    else:
        return random_fleet(rules, random)
    fleets = [random_fleet(rules, random) for _ in range(min(_FLEETS, _FLEET_CELLS // rules.decks))]
    return fleets[int(np.argmin(rows_of(rules, [sum(map(mask_of, fleet)) for fleet in fleets]) @ danger))]


def _with_room_for_boats(rules: Ruleset, random: Random) -> Fleet:
    """Units of one cell are found last, and only by luck. So the ships huddle where their wrecks will clear
    the least water, and the boats go anywhere in the rest.
    """
    units = [mask_of(unit) for unit in random_fleet(rules, random)]
    positions = unit_positions(rules)
    choices = [
        positions[squadron.zone, squadron.size] or [unit]
        for unit in units
        if (squadron := squadron_of(rules, unit))
    ]
    for _ in range(_TRIES_A_UNIT):
        for place, unit in enumerate(units):
            others, tried = sum(units) - unit, random.choice(choices[place])
            ships = sum(other for other in units if other != unit and other.bit_count() > 1)
            tighter = unit.bit_count() == 1 or _cleared(rules, ships | tried) <= _cleared(rules, ships | unit)
            if tighter and not berth(tried, rules.touching) & others:
                units[place] = tried
    return tuple(tuple(cells_of(unit)) for unit in units)


def _cleared(rules: Ruleset, ships: int) -> int:
    return (berth(ships, rules.touching) & rules.board_mask).bit_count()
