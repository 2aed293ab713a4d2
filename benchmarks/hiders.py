"""Six ways in which people hide a fleet of straight ships, written without the admiral's code."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import TypeAlias

from seabattle_engine import PRESETS, Fleet, Ruleset
from seabattle_engine.masks import cells_of, mask_of, rectangle, with_corners
from seabattle_engine.uniform import Sampler, positions_of

Hider: TypeAlias = Callable[[Ruleset, Random], Fleet]
# It chooses among the free positions of a unit, given the cells of those placed before it.
_Choice: TypeAlias = Callable[[list[int], int], int]

_BORDER = rectangle(0, 0, 9, 9) ^ rectangle(1, 1, 8, 8)
_CORNERS = sum(rectangle(x, y, x + 3, y + 3) for x in (0, 6) for y in (0, 6))


@cache
def _sampler(preset: str) -> Sampler:
    return Sampler(PRESETS[preset])


@cache
def _positions(preset: str) -> dict[int, list[int]]:
    return {unit.size: positions_of(PRESETS[preset], unit) or [] for unit in PRESETS[preset].fleet}


def _sizes(rules: Ruleset) -> list[int]:
    return sorted((unit.size for unit in rules.fleet for _ in range(unit.count)), reverse=True)


def _completed(rules: Ruleset, ships: list[int], choose: _Choice, random: Random) -> Fleet:
    """The rest of the fleet is placed longest first, and the whole is turned or mirrored at random."""
    while True:
        units = list(ships)
        for size in _sizes(rules)[len(ships) :]:
            denied = with_corners(sum(units))
            if not (free := [unit for unit in _positions(rules.name)[size] if not unit & denied]):
                break
            units.append(choose(free, sum(units)))
        else:
            across, down, turned = (random.random() < 0.5 for _ in range(3))
            mirrored = [
                [(abs(9 * across - x), abs(9 * down - y)) for x, y in cells_of(unit)] for unit in units
            ]
            return tuple(tuple((y, x) if turned else (x, y) for x, y in unit) for unit in mirrored)


def _within(area: int, random: Random) -> _Choice:
    return lambda free, _: random.choice([unit for unit in free if not unit & ~area] or free)


def _in_rows(rules: Ruleset, rows: tuple[int, int], random: Random) -> list[int]:
    """The ships longer than one cell, end to end."""
    while True:
        sizes = random.sample(long := [size for size in _sizes(rules) if size > 1], len(long))
        ships, ends = [], [0, 0]
        for size in sizes:
            row = int(ends[0] + size > 10)
            ships.append(mask_of((ends[row] + step, rows[row]) for step in range(size)))
            ends[row] += size + 1
        if ends[1] <= 11:
            return ships


def uniform(rules: Ruleset, random: Random) -> Fleet:
    """Every legal fleet is as likely as any other."""
    return _sampler(rules.name).fleet(random)


def edges(rules: Ruleset, random: Random) -> Fleet:
    """Everything that fits lies on the border."""
    return _completed(rules, [], _within(_BORDER, random), random)


def two_rows(rules: Ruleset, random: Random) -> Fleet:
    """The ships are packed along one side, and the boats go anywhere in the rest."""
    return _completed(rules, _in_rows(rules, (0, 2), random), _within(-1, random), random)


def corners(rules: Ruleset, random: Random) -> Fleet:
    """Everything that fits lies within four cells of a corner."""
    return _completed(rules, [], _within(_CORNERS, random), random)


def spread(rules: Ruleset, random: Random) -> Fleet:
    """Each unit takes the farthest from the others of eight places."""

    def distance(unit: int, others: int) -> int:
        steps = 0
        while others and not unit & others:
            unit, steps = with_corners(unit) & rectangle(0, 0, 9, 9), steps + 1
        return steps

    def choose(free: list[int], others: int) -> int:
        return max(random.choices(free, k=8), key=lambda unit: distance(unit, others))

    return _completed(rules, [], choose, random)


def two_sides(rules: Ruleset, random: Random) -> Fleet:
    """The ships line two opposite sides, and the boats keep off the border."""
    return _completed(rules, _in_rows(rules, (0, 9), random), _within(~_BORDER, random), random)


# The admiral was tuned on the first three alone.
HIDERS: dict[str, Hider] = {
    hider.__name__: hider for hider in (uniform, edges, two_rows, corners, spread, two_sides)
}
