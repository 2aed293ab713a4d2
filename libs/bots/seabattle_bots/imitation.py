"""A quick shooter that fires as some bot was seen to: as carefully, and with its likings for places.

It first picks a kind of cell, such as those that continue a hit or those known to be empty, and then a cell
of that kind. In both steps each choice has a weight, and is taken in proportion to it: Luce's model.

A bot may like other places in each game, such as the top in one and the bottom in the next. So the weights
of places are a mixture of a few sets, if that explains its shots better by more than chance would.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from seabattle_engine import Board, Cell, Ruleset
from seabattle_engine.masks import bit, cells_of, with_sides
from seabattle_sdk.arrays import grids_of

from .hunter import Hunter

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
        self._places_taken: list[tuple[int, int]] = []  # The game, and the cell's number.
        self._games = 0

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
                self._places_taken.append((self._games, cell[1] * self._rules.width + cell[0]))
        self._games += 1

    def manner(self) -> Manner:
        width, height = self._rules.width, self._rules.height
        places = grids_of(self._rules, self._places_offered).reshape(-1, width * height)
        kinds = np.array(self._kinds_offered).reshape(-1, len(_KINDS))
        kinds_taken = np.array([[self._kinds_taken[kind] for kind in _KINDS]])
        of_kinds = _fitted(kinds, np.zeros(len(kinds), int), kinds_taken, 1)
        games, cells = np.array(self._places_taken, int).reshape(-1, 2).T
        taken = np.zeros((self._games, width * height))
        taken[games, cells] = 1
        best = max((_fitted(places, games, taken, sets) for sets in _SETS), key=lambda fit: fit.merit)
        return Manner(of_kinds.weights[0].tolist(), best.weights.tolist(), best.shares.tolist())


class _Fit(NamedTuple):
    weights: _Array  # A row for each set.
    shares: _Array
    merit: float  # Akaike's: the log likelihood, less the number of weights.


def _fitted(offered: _Array, games: _Array, taken: _Array, sets: int) -> _Fit:
    """The likeliest weights by Zermelo's iteration, while each game is shared out among the sets that fit it.

    For each choice, `offered` counts what there was to choose from, and `games` has its game. `taken` counts
    each game's choices.
    """
    offered, weights = offered.astype(float), np.ones((sets, taken.shape[1]))
    belonging = np.random.default_rng(0).dirichlet(np.ones(sets), len(taken))
    totals = offered @ weights.T
    for _ in range(_FITTING_STEPS):
        weights = (belonging.T @ taken + _IMAGINED) / ((belonging[games] / totals).T @ offered + _IMAGINED)
        weights /= weights.mean(axis=1, keepdims=True)
        totals, shares = offered @ weights.T, belonging.mean(axis=0) + 1e-9
        against = [np.bincount(games, logs, len(taken)) for logs in np.log(totals).T]
        logs = taken @ np.log(weights).T - np.transpose(against) + np.log(shares)
        by_game = np.logaddexp.reduce(logs, axis=1)
        belonging = np.exp(logs - by_game[:, None])
    return _Fit(weights, shares, by_game.sum() - weights.size)


class Imitator:
    """For one board in one game."""

    def __init__(self, rules: Ruleset, manner: Manner, random: Random) -> None:
        self._rules, self._kinds, self._random, self._sorter = rules, manner.kinds, random, _Sorter()
        # The first of any cells in this order is one drawn from them by their weights.
        times = [random.expovariate(weight) for weight in random.choices(manner.places, manner.shares)[0]]
        self._order = [
            (bit(cell), cell) for _, cell in sorted(zip(times, cells_of(rules.board_mask), strict=True))
        ]

    def aim(self, board: Board, count: int) -> list[Cell]:
        kinds = self._sorter.kinds(self._rules, board)
        weights = [weight * cells.bit_count() for weight, cells in zip(self._kinds, kinds, strict=True)]
        (among,) = self._random.choices(kinds, weights)
        liked = (cell for target, cell in self._order if target & among)
        return [next(liked) for _ in range(count)]
