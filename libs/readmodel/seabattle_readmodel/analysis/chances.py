"""The admiral's odds for each cell at one moment of a game, within a budget of work."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from seabattle_bots.admiral.aim import worth
from seabattle_bots.admiral.damage import Answers, answers_in, damage_of
from seabattle_bots.admiral.dutchman import chances_afloat, liking_from_shots, trail_of
from seabattle_bots.admiral.odds import odds_of, weights_of
from seabattle_bots.admiral.positions import Array, PositionTable, flags_of, position_table
from seabattle_bots.admiral.salvo import chances_from_counts
from seabattle_engine import Board, Ruleset
from seabattle_sdk import View

from .answers import Gap
from .proofs import open_after_salvos, open_after_shots, per_cell

# Work is counted, not timed, so that a game always gives the same analysis. The unit is about a microsecond.
BUDGET = 3_000_000  # For each side.
_MOST_FOR_A_MOVE = 150_000  # This bounds the memory too.
_MOST_UNITS = 200  # The admiral recurses through the wrecks.
_SURE = 0.99
_DUTCHMAN_SAMPLES = 8  # The best of noisy estimates would flatter the best cell.
# This share is spread evenly. Late in a game few outlines of the sample fit, and they would seem certain.
_OTHER_OUTLINES = 0.3


class Chances(NamedTuple):
    """Each array has a value for each cell, in reading order."""

    chance: Array
    open: Array  # False where it is proved that no ship is.
    # Gives the worth to the admiral, on a log scale, where it goes by more than the chance. It is slow.
    worth: Callable[[], Array] | None = None
    settled: Array | None = None  # The cells of units whose place is known.


class Weigher:
    """Weighs one seat's moves, in their order. `gap` says why it has given None for some."""

    def __init__(self, rules: Ruleset, budget: int = BUDGET) -> None:
        self._rules, self._left = rules, budget
        has_table = not rules.movable and sum(one.count for one in rules.fleet) <= _MOST_UNITS
        self._table = position_table(rules) if has_table else None
        self.gap: Gap | None = None

    def chances(self, view: View) -> Chances | None:
        board, table = view.state.boards[1 - view.seat], self._table
        if self._rules.movable:
            return self._of_dutchman(view, board)
        if table is None:
            self.gap = "rules"
            return None
        if self.gap == "effort":
            return None
        if self._rules.shots > 1:
            return self._after_salvos(table, board) if self._afford(_cost_of_salvo(table, board)) else None
        answers = answers_in(view)
        return (
            self._after_shots(table, board, answers) if self._afford(_cost_of_shot(table, answers)) else None
        )

    def _afford(self, cost: float) -> bool:
        self._left -= int(cost)
        if self._left < 0 or cost > _MOST_FOR_A_MOVE:
            self.gap = "effort"
        return self.gap != "effort"

    def _after_shots(self, table: PositionTable, board: Board, answers: Answers) -> Chances | None:
        if (odds := odds_of(table, answers, weights_of(table, answers))) is None:
            self.gap = "tangle"
            return None
        chance = per_cell(table, odds.positions, odds.chance)
        return self._of_unfired(board, chance, open_after_shots(table, board, answers))._replace(
            worth=partial(worth, table, odds),
            settled=table.decks[odds.positions[odds.chance > _SURE]].sum(axis=0) > 0,
        )

    def _after_salvos(self, table: PositionTable, board: Board) -> Chances:
        return self._of_unfired(
            board, chances_from_counts(table, board.salvos), open_after_salvos(table, board)
        )

    def _of_dutchman(self, view: View, board: Board) -> Chances:
        rules = self._rules
        trail, random = trail_of(rules, view.events, view.seat), Random(board.fired.bit_count())
        weight = sum(chances_afloat(rules, trail, random) for _ in range(_DUTCHMAN_SAMPLES))
        is_open = flags_of(rules, rules.zone_mask(rules.fleet[0].zone) & ~board.fired)
        weight = (weight * liking_from_shots(rules, trail) + 1e-12) * is_open
        share = (1 - _OTHER_OUTLINES) * weight / weight.sum() + _OTHER_OUTLINES / is_open.sum()
        return self._of_unfired(board, share * (rules.decks - board.damage), is_open)

    def _of_unfired(self, board: Board, chance: Array, is_open: Array) -> Chances:
        is_open = is_open & ~flags_of(self._rules, board.fired)
        return Chances(np.clip(np.nan_to_num(chance), 0, 1) * is_open, is_open)


# The factors in these two were fitted to the times of moves under some thirty rulesets, and rounded up.
def _cost_of_shot(table: PositionTable, answers: Answers) -> float:
    damage, possible = damage_of(table, answers)
    (positions, cells), left = table.decks.shape, int(possible.sum())
    parts = int((possible & damage.wounded).sum()) + sum(map(len, damage.unsure))
    weighing = 0.001 * cells * positions + len(table.kinds) ** 2 + 10 * len(damage.sunk)
    clashes = 0.002 * parts * max(left, parts) * int(table.size.max())
    explaining = (len(damage.unexplained) + len(damage.unsure)) * (60 + 1.5 * parts)
    return float(300 + weighing + clashes + explaining)


def _cost_of_salvo(table: PositionTable, board: Board) -> float:
    salvos, most = len(board.salvos), max((salvo.hits for salvo in board.salvos), default=0)
    waves = len(table.kinds) * int(table.units.sum()) * salvos * (4 * most + 16)
    return 700 + table.decks.size * (0.005 + 0.00006 * salvos) + 0.008 * waves
