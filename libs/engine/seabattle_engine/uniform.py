"""Fleets drawn evenly from all the legal ones.

Each unit is put down anywhere, blind to the others, and if two clash the whole fleet is thrown away.
Trying again with only the second unit would favour some fleets.
"""

from collections.abc import Callable
from random import Random
from typing import Literal, TypeAlias

from .fleet import Fleet, berth
from .masks import bit, cells_of, mask_of
from .placement import random_fleet
from .rules import Ruleset, Squadron
from .shapes import all_forms, anchors, listed_forms

# `walk` is for fleets so crowded that next to no throw is legal. `grown` is for forms too many to list.
Method: TypeAlias = Literal["exact", "walk", "grown"]
# A unit's cells, and those that it denies to the others.
_Throw: TypeAlias = Callable[[Random], tuple[int, int]]
_LARGEST_LISTED = {"line": 26, "joined": 10, "dutchman": 8}
_TRIAL_THROWS, _TRIAL_FLEETS = 300_000, 5
_STEPS_A_UNIT = 1000


def positions_of(rules: Ruleset, squadron: Squadron) -> list[int] | None:
    """Every way that one of its units can lie, or None where the forms are too many."""
    forms, zone = all_forms(squadron.shape, squadron.size), rules.zone_mask(squadron.zone)
    return (
        None
        if forms is None
        else [form * bit(cell) for form in forms for cell in cells_of(anchors(form, zone))]
    )


class Sampler:
    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._squadrons = sorted(rules.fleet, key=lambda squadron: -squadron.size)
        self._throws = [
            throw for squadron in self._squadrons for throw in [_thrower(rules, squadron)] * squadron.count
        ]
        self.method: Method = "exact"
        if any(squadron.size > _LARGEST_LISTED[squadron.shape] for squadron in rules.fleet):
            self.method = "grown"
        elif not self._is_roomy():
            self.method = "walk"

    def fleet(self, random: Random) -> Fleet:
        if self.method == "grown":
            return random_fleet(self._rules, random)
        units = self._walk(random) if self.method == "walk" else None
        while units is None:
            units = self.throw(random)
        return tuple(tuple(cells_of(unit)) for unit in units)

    def throw(self, random: Random) -> list[int] | None:
        """None if two units clash."""
        units, denied = [], 0
        for throw in self._throws:
            unit, near = throw(random)
            if unit & denied:
                return None
            units.append(unit)
            denied |= near
        return units

    def _is_roomy(self) -> bool:
        random = Random(0)
        legal = filter(None, (self.throw(random) for _ in range(_TRIAL_THROWS)))
        return all(next(legal, None) for _ in range(_TRIAL_FLEETS))

    def _walk(self, random: Random) -> list[int]:
        """From a legal fleet, throw one unit at a time and keep each legal move. This tends to even."""
        # Both orders are by size, and otherwise as the ruleset has them.
        units = [mask_of(unit) for unit in random_fleet(self._rules, random)]
        taken = sum(units)
        for step in range(_STEPS_A_UNIT * len(units)):
            place = step % len(units)
            unit, near = self._throws[place](random)
            if not near & (others := taken ^ units[place]):
                units[place], taken = unit, others | unit
        return units


def _thrower(rules: Ruleset, squadron: Squadron) -> _Throw:
    if positions := positions_of(rules, squadron):
        listed = [(unit, berth(unit, rules.touching)) for unit in positions]
        return lambda random: random.choice(listed)
    zone = rules.zone_mask(squadron.zone)
    corners = [bit(cell) for cell in cells_of(zone)]

    def throw(random: Random) -> tuple[int, int]:
        forms = listed_forms(squadron.shape, squadron.size)
        while (unit := random.choice(forms) * random.choice(corners)) & ~zone:
            pass
        return unit, berth(unit, rules.touching)

    return throw
