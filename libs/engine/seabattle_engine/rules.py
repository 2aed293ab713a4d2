"""A ruleset is data. Every variant is one value of `Ruleset`."""

import re
from functools import lru_cache
from itertools import combinations
from typing import Literal, TypeAlias

from msgspec import Struct

from seabattle_errors import InputError

from .cells import MAX_SIDE
from .masks import rectangle

Shape: TypeAlias = Literal["line", "joined", "dutchman"]
Touching: TypeAlias = Literal["never", "at_corners", "anywhere"]

MAX_SHOTS = 100
MAX_ROUNDS = MAX_SIDE * MAX_SIDE
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_rectangle = lru_cache(maxsize=256)(rectangle)


class RulesError(InputError):
    """A ruleset is unknown, unreadable or unplayable."""


class Squadron(Struct, frozen=True):
    """`count` units that are alike."""

    kind: str
    count: int
    size: int
    shape: Shape
    zone: str


class Ruleset(Struct, frozen=True):
    name: str
    width: int
    height: int
    zones: dict[str, tuple[int, int, int, int]]
    fleet: tuple[Squadron, ...]
    touching: Touching
    again_on_hit: bool
    shots: int
    rounds: int | None
    movable: bool

    @property
    def decks(self) -> int:
        return sum(squadron.count * squadron.size for squadron in self.fleet)

    @property
    def board_mask(self) -> int:
        return _rectangle(0, 0, self.width - 1, self.height - 1)

    def zone_mask(self, zone: str) -> int:
        return _rectangle(*self.zones[zone])


def check_ruleset(rules: Ruleset) -> None:
    """Refuse values out of range and options that contradict each other. Seeks no placement."""
    if problem := _board_problem(rules) or _fleet_problem(rules) or _turn_problem(rules):
        raise RulesError(problem)


def _board_problem(rules: Ruleset) -> str | None:
    if not 0 < len(rules.name) <= 100 or not rules.name.isprintable():
        return "name must be 1 to 100 printable characters"
    if not (1 <= rules.width <= MAX_SIDE and 1 <= rules.height <= MAX_SIDE):
        return f"width and height go from 1 to {MAX_SIDE}, not {rules.width}×{rules.height}"
    if not 1 <= len(rules.zones) <= 16:
        return "a board has 1 to 16 zones"
    for name, (x0, y0, x1, y1) in rules.zones.items():
        if not _WORD.fullmatch(name):
            return f"the zone name {name[:40]!r} must be one word in Latin letters"
        if not (0 <= x0 <= x1 < rules.width and 0 <= y0 <= y1 < rules.height):
            return (
                f"zone {name} must be [x0, y0, x1, y1] within [0, 0, {rules.width - 1}, {rules.height - 1}], "
                "counted from 0"
            )
    for one, other in combinations(rules.zones, 2):
        if rules.zone_mask(one) & rules.zone_mask(other):
            return f"zones {one} and {other} overlap"
    return None


def _fleet_problem(rules: Ruleset) -> str | None:
    if not rules.fleet:
        return "the fleet is empty"
    shapes: dict[tuple[str, int], Shape] = {}
    for squadron in rules.fleet:
        kind, size = squadron.kind, squadron.size
        if not 0 < len(kind) <= 40 or not kind.isprintable():
            return "a unit's kind must be 1 to 40 printable characters"
        if squadron.zone not in rules.zones:
            return f"the {kind} is in zone {squadron.zone[:40]!r}, but the zones are {', '.join(rules.zones)}"
        if squadron.count < 1 or not 1 <= size <= MAX_SIDE:
            return f"the {kind} needs a count of 1 or more and a size from 1 to {MAX_SIDE}"
        if squadron.shape == "dutchman" and size < 4:
            return f"the dutchman shape needs at least 4 cells, and the {kind} has {size}"
        if shapes.setdefault((squadron.zone, size), squadron.shape) != squadron.shape:
            return f"units of size {size} in zone {squadron.zone} have two shapes, so cannot be told apart"
    for zone in rules.zones:
        decks = sum(squadron.count * squadron.size for squadron in rules.fleet if squadron.zone == zone)
        if decks > (room := rules.zone_mask(zone).bit_count()):
            return f"the units of zone {zone} need {decks} cells, and it has {room}"
    return None


def _turn_problem(rules: Ruleset) -> str | None:
    salvo = rules.shots > 1
    if not 1 <= rules.shots <= MAX_SHOTS:
        return f"shots go from 1 to {MAX_SHOTS}, not {rules.shots}"
    if salvo and rules.again_on_hit:
        return "shots above 1 contradict again_on_hit: after a salvo the turn always passes"
    if salvo and rules.movable:
        return "shots above 1 contradict movable: a ship moves after a single hit"
    if rules.rounds is not None and not salvo:
        return "rounds needs shots above 1: only salvo games are played in rounds"
    if rules.rounds is not None and not 1 <= rules.rounds <= MAX_ROUNDS:
        return f"rounds go from 1 to {MAX_ROUNDS}, not {rules.rounds}"
    if rules.movable and sum(squadron.count for squadron in rules.fleet) != 1:
        return "movable needs a fleet of exactly one ship"
    return None
