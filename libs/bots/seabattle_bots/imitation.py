"""A quick shooter that fires as some bot was seen to: as carefully, and with its likings for places.

It first picks a kind of cell, such as those that continue a hit or those known to be empty, and then a cell
of that kind. In both steps each choice has a weight, and is taken in proportion to it: Luce's model.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from seabattle_engine import Board, Cell, Ruleset
from seabattle_engine.masks import STRIDE, bit, cells_of, with_sides

from .hunter import Hunter

_KINDS = _FINISHING, _BESIDE, _OPEN, _EMPTY = range(4)
_FITTING_STEPS = 50
_Floats: TypeAlias = NDArray[np.float64]


class Manner(NamedTuple):
    """The weights of the kinds of cell, and of the cells in reading order."""

    kinds: list[float]
    places: list[float]


class _Sorter(Hunter):
    """For one board in one game."""

    def kinds(self, rules: Ruleset, board: Board) -> tuple[int, int, int, int]:
        """The unfired cells of each kind."""
        unfired = rules.board_mask ^ board.fired
        if rules.shots > 1:
            return 0, 0, unfired, 0
        self._update_chart(rules, board)
        free, wounded = unfired & ~self._chart.barred, self._chart.wounded
        finishing, near = wounded and self._finish_off(rules, free), with_sides(wounded) & unfired
        near |= finishing
        room = self._hunt(rules, free) & ~near
        return finishing, near ^ finishing, room, unfired ^ near ^ room


class Study:
    """Of one bot under one ruleset, in which no ship moves."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._kinds_offered: list[list[int]] = []
        self._kinds_taken = Counter[int]()
        self._places_offered: list[int] = []
        self._places_taken = Counter[Cell]()

    def add_game(self, shots: Sequence[tuple[Board, Cell]]) -> None:
        """Each shot comes with the board as it was before."""
        sorter = _Sorter()
        for board, cell in shots:
            kinds, target = sorter.kinds(self._rules, board), bit(cell)
            kind = next(kind for kind in _KINDS if kinds[kind] & target)
            self._kinds_offered.append([cells.bit_count() for cells in kinds])
            self._kinds_taken[kind] += 1
            if kind == _OPEN:
                self._places_offered.append(kinds[kind])
                self._places_taken[cell] += 1

    def manner(self) -> Manner:
        width, height = self._rules.width, self._rules.height
        packed = b"".join(mask.to_bytes(height * STRIDE // 8, "little") for mask in self._places_offered)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        places = bits.reshape(-1, height, STRIDE)[:, :, :width].reshape(-1, width * height)
        kinds = np.array(self._kinds_offered).reshape(-1, len(_KINDS))
        return Manner(
            _weights(kinds.astype(float), [self._kinds_taken[kind] for kind in _KINDS]),
            _weights(
                places.astype(float), [self._places_taken[cell] for cell in cells_of(self._rules.board_mask)]
            ),
        )


def _weights(offered: _Floats, taken: list[int]) -> list[float]:
    """The likeliest, by Zermelo's iteration. A row of `offered` counts what there was to choose from.

    One imagined choice of each keeps a weight from reaching nought.
    """
    weights, times = np.ones(len(taken)), np.array(taken) + 1.0
    for _ in range(_FITTING_STEPS):
        weights = times / (offered.T @ (1 / (offered @ weights)) + 1)
        weights /= weights.mean()
    return [float(weight) for weight in weights]


class Imitator:
    """For one board in one game."""

    def __init__(self, rules: Ruleset, manner: Manner, random: Random) -> None:
        self._rules, self._kinds, self._random, self._sorter = rules, manner.kinds, random, _Sorter()
        # The first of any cells in this order is one drawn from them by their weights.
        times = [random.expovariate(weight) for weight in manner.places]
        self._order = [
            (bit(cell), cell) for _, cell in sorted(zip(times, cells_of(rules.board_mask), strict=True))
        ]

    def aim(self, board: Board, count: int) -> list[Cell]:
        kinds = self._sorter.kinds(self._rules, board)
        weights = [weight * cells.bit_count() for weight, cells in zip(self._kinds, kinds, strict=True)]
        (among,) = self._random.choices(kinds, weights)
        liked = (cell for target, cell in self._order if target & among)
        return [next(liked) for _ in range(count)]
