"""A quick shooter that fires as some bot was seen to: as carefully, and with its likings for places.

It first picks a kind of cell, such as those that continue a hit or those known to be empty, and then a cell
of that kind. In both steps each choice has a weight, and is taken in proportion to it: Luce's model.

A bot may like other places in each game, such as the top in one and the bottom in the next. So the weights
of places are a mixture of a few sets, if that explains its shots better by more than chance would.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import accumulate, islice
from operator import mul, or_
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from seabattle_engine import Board, Cell, Ruleset, Squadron
from seabattle_engine.masks import bit, cells_of, with_sides
from seabattle_sdk.arrays import grids_of

from .hunter import Hunter, positions

_KINDS = _FINISHING, _BESIDE, _OPEN, _EMPTY = range(4)
_FITTING_STEPS = 100
_IMAGINED = 0.01  # Choices of each thing, which keep its weight from reaching nought.
_SETS = (1, 2, 4)
_Array: TypeAlias = NDArray[Any]


class Manner(NamedTuple):
    """Weights: of the kinds of cell, of the cells in reading order in each set, and of the sets."""

    kinds: list[float]
    places: list[list[float]]
    shares: list[float]


@lru_cache(maxsize=4096)
def _reach(fleet: tuple[Squadron, ...], board: int, cell: int) -> int:
    """Give the cells that a unit can cover along with this one."""
    return reduce(or_, (unit for squadron in fleet for unit in positions(squadron, board, cell)), 0)


class _Sorter(Hunter):
    """For one board in one game."""

    _finishing = 0
    _watched = _missed = 0  # A miss outside the first rules out no way in which the wounded unit may lie.

    def kinds(self, rules: Ruleset, board: Board) -> tuple[int, int, int, int]:
        """The unfired cells of each kind."""
        unfired = rules.board_mask ^ board.fired
        if rules.shots > 1:
            return 0, 0, unfired, 0
        if board.hit != self._charted:
            self._update_chart(rules, board)
            wounded = self._chart.wounded
            self._finishing, self._watched = 0, _reach(rules.fleet, rules.board_mask, wounded & -wounded)
        free, wounded = unfired & ~self._chart.barred, self._chart.wounded
        finishing, missed = self._finishing & free, board.fired & self._watched
        if wounded and (not finishing or missed != self._missed):
            self._finishing = finishing = self._finish_off(rules, free)
            self._missed = missed
        near = with_sides(wounded) & unfired | finishing
        room = self._hunt(rules, free) & ~near
        return finishing, near ^ finishing, room, unfired ^ near ^ room


class Study:
    """Of one bot under one ruleset, in which no ship moves."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._kinds_offered: list[int] = []  # For each shot, the cells of each kind.
        self._kinds_taken = Counter[int]()
        self._places_offered: list[int] = []
        self._places_taken: list[tuple[int, int]] = []  # The game, and the cell's number.
        self._games = 0

    def add_game(self, shots: Sequence[tuple[Board, Cell]]) -> None:
        """Each shot comes with the board as it was before."""
        sorter = _Sorter()
        for board, cell in shots:
            kinds, target = sorter.kinds(self._rules, board), bit(cell)
            kind = _FINISHING
            while not kinds[kind] & target:
                kind += 1
            self._kinds_offered += map(int.bit_count, kinds)
            self._kinds_taken[kind] += 1
            if kind == _OPEN:
                self._places_offered.append(kinds[kind])
                self._places_taken.append((self._games, cell[1] * self._rules.width + cell[0]))
        self._games += 1

    def manner(self) -> Manner:
        width, height = self._rules.width, self._rules.height
        places = grids_of(self._rules, self._places_offered).reshape(-1, width * height)
        kinds = np.array(self._kinds_offered).reshape(-1, len(_KINDS))
        kinds_taken = np.array([[self._kinds_taken[kind] for kind in _KINDS]])
        of_kinds = _fitted(kinds, np.zeros(len(kinds), int), kinds_taken, (1,))
        games, cells = np.array(self._places_taken, int).reshape(-1, 2).T
        taken = np.zeros((self._games, width * height))
        taken[games, cells] = 1
        best = _fitted(places, games, taken, _SETS)
        return Manner(of_kinds.weights[0].tolist(), best.weights.tolist(), best.shares.tolist())


class _Fit(NamedTuple):
    weights: _Array  # A row for each set.
    shares: _Array


def _fitted(offered: _Array, games: _Array, taken: _Array, mixtures: Sequence[int]) -> _Fit:
    """The likeliest weights by Zermelo's iteration, while each game is shared out among the sets that fit it.

    For each choice, `offered` counts what there was to choose from, and `games` has its game. `taken` counts
    each game's choices. `mixtures` has the numbers of sets to try, and Akaike's criterion picks one. They are
    fitted side by side, a row for each set, since the time goes on reading `offered`.
    """
    offered, firsts = offered.astype(float, "F"), np.cumsum([0, *mixtures[:-1]])
    belonging = np.vstack([np.random.default_rng(0).dirichlet(np.ones(n), len(taken)).T for n in mixtures])
    totals = offered.sum(axis=1)
    for _ in range(_FITTING_STEPS):
        weights = (belonging @ taken + _IMAGINED) / (
            (belonging.take(games, 1) / totals) @ offered + _IMAGINED
        )
        weights /= weights.mean(axis=1, keepdims=True)
        totals, shares = weights @ offered.T, belonging.mean(axis=1) + 1e-9
        against = [np.bincount(games, logs, len(taken)) for logs in np.log(totals)]
        logs = np.log(weights) @ taken.T - against + np.log(shares)[:, None]
        by_game = np.logaddexp.reduceat(logs, firsts)
        belonging = np.exp(logs - by_game.repeat(mixtures, axis=0))
    best = int(np.argmax(by_game.sum(axis=1) - np.multiply(mixtures, taken.shape[1])))
    sets = slice(firsts[best], firsts[best] + mixtures[best])
    return _Fit(weights[sets], shares[sets])


class Imitator:
    """For one board in one game."""

    def __init__(self, rules: Ruleset, manner: Manner, random: Random) -> None:
        self._rules, self._kinds, self._random, self._sorter = rules, manner.kinds, random, _Sorter()
        # The first of any cells in this order is one drawn from them by their weights.
        times = [random.expovariate(weight) for weight in random.choices(manner.places, manner.shares)[0]]
        self._cells = _cells_by_bit(rules.board_mask)
        self._order = [target for _, target in sorted(zip(times, self._cells, strict=True))]

    def aim(self, board: Board, count: int) -> list[Cell]:
        """Choose cells, which must then be fired at."""
        kinds = self._sorter.kinds(self._rules, board)
        ends = list(accumulate(map(mul, self._kinds, map(int.bit_count, kinds))))
        among = kinds[bisect(ends, self._random.random() * ends[-1], 0, _EMPTY)]  # `choices` is slower.
        aimed = list(islice(filter(among.__and__, self._order), count))
        for target in aimed:
            self._order.remove(target)
        return [self._cells[target] for target in aimed]


@lru_cache(maxsize=16)
def _cells_by_bit(board: int) -> dict[int, Cell]:
    return {bit(cell): cell for cell in cells_of(board)}
