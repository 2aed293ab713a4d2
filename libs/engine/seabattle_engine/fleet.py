"""What makes a fleet legal."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from .cells import Cell, unit_name
from .faults import Fault, check_on_board
from .masks import cells_of, mask_of, with_corners, with_sides
from .rules import Ruleset, Squadron, Touching
from .shapes import EXPECTED, has_shape

Fleet: TypeAlias = tuple[tuple[Cell, ...], ...]


def berth(unit: int, touching: Touching) -> int:
    """The cells that a unit denies to all others."""
    if touching == "never":
        return with_corners(unit)
    return with_sides(unit) if touching == "at_corners" else unit


def squadron_of(rules: Ruleset, unit: int) -> Squadron | None:
    """A unit's kind follows from its size and zone."""
    size = unit.bit_count()
    for squadron in rules.fleet:
        if squadron.size == size and not unit & ~rules.zone_mask(squadron.zone):
            return squadron
    return None


def check_fleet(rules: Ruleset, units: Sequence[Sequence[Cell]]) -> None:
    """Raise the first `Fault` of an illegal fleet."""
    masks = [_checked_mask(rules, unit) for unit in units]
    taken = 0
    for place, mask in enumerate(masks):
        if (near := berth(mask, rules.touching)) & taken:
            raise _touch(next(other for other in masks[:place] if other & near), mask)
        taken |= mask
    _check_numbers(rules, masks)


def _checked_mask(rules: Ruleset, unit: Sequence[Cell]) -> int:
    if not unit:
        raise Fault("wrong_fleet", "a unit has no cells")
    for cell in unit:
        check_on_board(rules, cell)
    mask = mask_of(unit)
    if mask.bit_count() != len(unit):
        raise Fault("bad_shape", f"the unit at {unit_name(unit)} names a cell twice", tuple(unit))
    squadron = squadron_of(rules, mask)
    if squadron is None:
        raise _misfit(rules, tuple(unit))
    if not has_shape(mask, squadron.shape):
        expected = EXPECTED[squadron.shape]
        raise Fault("bad_shape", f"the {squadron.kind} at {unit_name(unit)} must be {expected}", tuple(unit))
    return mask


def _misfit(rules: Ruleset, unit: tuple[Cell, ...]) -> Fault:
    homes = {squadron.zone: None for squadron in rules.fleet if squadron.size == len(unit)}
    if not homes:
        sizes = ", ".join(map(str, sorted({squadron.size for squadron in rules.fleet})))
        message = f"the unit at {unit_name(unit)} has {len(unit)} cells, but the fleet's sizes are {sizes}"
        return Fault("wrong_fleet", message, unit)
    zones = " or ".join(f"{zone} {[*rules.zones[zone]]}" for zone in homes)
    return Fault("wrong_zone", f"the unit at {unit_name(unit)} must lie wholly in zone {zones}", unit)


def _touch(one: int, other: int) -> Fault:
    if one & other:
        how = "overlap; give each its own cells"
    elif with_sides(one) & other:
        how = "touch side by side; leave a free cell between them"
    else:
        how = "touch at a corner; leave a free cell between them"
    names = f"{unit_name(cells_of(one))} and {unit_name(cells_of(other))}"
    return Fault("units_touch", f"the units at {names} {how}", tuple(cells_of(one | other)))


def _check_numbers(rules: Ruleset, masks: list[int]) -> None:
    wanted: Counter[tuple[str, int]] = Counter()
    for squadron in rules.fleet:
        wanted[squadron.zone, squadron.size] += squadron.count
    wrong, spare = [], 0
    for (zone, size), count in wanted.items():
        found = [mask for mask in masks if mask.bit_count() == size and mask & rules.zone_mask(zone)]
        if len(found) != count:
            where = f" in zone {zone}" if len(rules.zones) > 1 else ""
            wrong.append(f"{count} of size {size}{where}, and has {len(found)}")
            spare |= sum(found) if len(found) > count else 0
    if wrong:
        raise Fault("wrong_fleet", "the fleet needs " + "; ".join(wrong), tuple(cells_of(spare)))
