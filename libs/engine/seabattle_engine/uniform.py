"""Fleets drawn evenly from all the legal ones.

Each unit is put down anywhere, blind to the others, and if two clash the whole fleet is thrown away.
Trying again with only the second unit would favour some fleets.
"""

from collections.abc import Callable, Iterator
from itertools import islice, repeat
from random import Random
from typing import Literal, TypeAlias

from .fleet import Fleet, berth
from .masks import bit, cells_of, mask_of
from .placement import random_fleet
from .rules import Ruleset, Squadron
from .shapes import all_forms, anchors, listed_forms

# `walk` is for fleets so crowded that next to no throw is legal. `grown` is for forms too many to list.
Method: TypeAlias = Literal["exact", "walk", "grown"]
# Gives a unit's throws without end: its cells, and those that it denies to the others.
_Thrower: TypeAlias = Callable[[Random], Iterator[tuple[int, int]]]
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
        self._throwers = [
            one for squadron in self._squadrons for one in [_thrower(rules, squadron)] * squadron.count
        ]
        self.method: Method = "exact"
        if any(squadron.size > _LARGEST_LISTED[squadron.shape] for squadron in rules.fleet):
            self.method = "grown"
        elif not self._is_roomy():
            self.method = "walk"

    def fleet(self, random: Random) -> Fleet:
        if self.method == "grown":
            return random_fleet(self._rules, random)
        units = self._walk(random) if self.method == "walk" else next(filter(None, self.throws(random)))
        return tuple(tuple(cells_of(unit)) for unit in units)

    def throws(self, random: Random) -> Iterator[list[int] | None]:
        """Throw fleets without end. None is one in which two units clash."""
        throws = [thrower(random) for thrower in self._throwers]
        while True:
            units, denied = [], 0
            for throw in throws:
                unit, near = next(throw)
                if unit & denied:
                    yield None
                    break
                units.append(unit)
                denied |= near
            else:
                yield units

    def _is_roomy(self) -> bool:
        legal = filter(None, islice(self.throws(Random(0)), _TRIAL_THROWS))
        return all(next(legal, None) for _ in range(_TRIAL_FLEETS))

    def _walk(self, random: Random) -> list[int]:
        """From a legal fleet, throw one unit at a time and keep each legal move. This tends to even."""
        # Both orders are by size, and otherwise as the ruleset has them.
        units = [mask_of(unit) for unit in random_fleet(self._rules, random)]
        taken, throws = sum(units), [thrower(random) for thrower in self._throwers]
        for step in range(_STEPS_A_UNIT * len(units)):
            place = step % len(units)
            unit, near = next(throws[place])
            if not near & (others := taken ^ units[place]):
                units[place], taken = unit, others | unit
        return units


def _thrower(rules: Ruleset, squadron: Squadron) -> _Thrower:
    if positions := positions_of(rules, squadron):
        # It draws as `random.choice` does, but with no Python for a throw, of which a fleet takes thousands.
        bits = len(positions).bit_length()
        listed = dict(enumerate((unit, berth(unit, rules.touching)) for unit in positions))
        return lambda random: filter(None, map(listed.get, map(random.getrandbits, repeat(bits))))
    zone = rules.zone_mask(squadron.zone)
    corners = [bit(cell) for cell in cells_of(zone)]

    def throws(random: Random) -> Iterator[tuple[int, int]]:
        while True:
            unit = random.choice(listed_forms(squadron.shape, squadron.size)) * random.choice(corners)
            if not unit & ~zone:
                yield unit, berth(unit, rules.touching)

    return throws
