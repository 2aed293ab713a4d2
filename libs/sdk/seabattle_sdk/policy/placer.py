"""A fleet that is placed a cell at a time, largest unit first."""

from functools import reduce
from operator import or_

from seabattle_engine import Fleet, Ruleset, Squadron
from seabattle_engine.fleet import berth
from seabattle_engine.masks import bit, cells_of, with_corners, with_sides
from seabattle_engine.shapes import has_shape
from seabattle_engine.uniform import positions_of

# Where forms are too many to list, a unit is grown. Only its last cells can make a right form impossible.
_CELLS_AHEAD = 2


class Placer:
    """`options` are the cells that may come next. There are none once the fleet is whole, or cannot be."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._squadrons = sorted(rules.fleet, key=lambda squadron: -squadron.size)
        self._positions = {squadron: positions_of(rules, squadron) for squadron in rules.fleet}
        self._fitting: list[int] | None = None  # The positions that the unit in hand may still take.
        self.start()

    def start(self) -> None:
        self._waiting = [squadron for squadron in self._squadrons for _ in range(squadron.count)]
        self._denied = 0
        self.units: list[int] = []
        self._begin_unit()

    @property
    def size(self) -> int:
        """Of the unit that is being placed."""
        return self._waiting[0].size if self._waiting else 0

    @property
    def fleet(self) -> Fleet | None:
        return None if self._waiting else tuple(tuple(cells_of(unit)) for unit in self.units)

    def add(self, cell: int) -> None:
        self.chosen |= cell
        if self.chosen.bit_count() < self.size:
            self._fitting = self._fitting and [unit for unit in self._fitting if unit & cell]
            self._find_options()
            return
        self.units.append(self.chosen)
        self._denied |= berth(self.chosen, self._rules.touching)
        del self._waiting[0]
        self._begin_unit()

    def _begin_unit(self) -> None:
        self.chosen: int = 0
        self.options = 0
        if self._waiting:
            listed, denied = self._positions[self._waiting[0]], self._denied
            self._fitting = listed and [unit for unit in listed if not unit & denied]
            self._find_options()

    def _find_options(self) -> None:
        if self._fitting is not None:
            self.options = reduce(or_, self._fitting, 0) & ~self.chosen
            return
        squadron = self._waiting[0]
        free = self._rules.zone_mask(squadron.zone) & ~self._denied
        cells = _next_cells(squadron, self.chosen, free)
        self.options = sum(cell for cell in cells if _may_end_well(squadron, self.chosen | cell, free))


def _next_cells(squadron: Squadron, unit: int, free: int) -> list[int]:
    grow = with_sides if squadron.shape == "joined" else with_corners
    return [*map(bit, cells_of(grow(unit) & free & ~unit if unit else free))]


def _may_end_well(squadron: Squadron, unit: int, free: int) -> bool:
    if not (missing := squadron.size - unit.bit_count()):
        return has_shape(unit, squadron.shape)
    return missing > _CELLS_AHEAD or any(
        _may_end_well(squadron, unit | cell, free) for cell in _next_cells(squadron, unit, free)
    )
