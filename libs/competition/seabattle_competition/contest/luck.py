"""How much of a check's result is luck."""

import math
from typing import Literal, TypeAlias

from .events import GradedCheck

# `few_games`: bots of quite different strengths pass alike. `level`: a bot as good as the rival is one whose
# result is a toss-up. `no_loss`: one unlucky game fails it.
Doubt: TypeAlias = Literal["few_games", "level", "no_loss"]

# With so many each, two equal bots end within 70 Elo of each other 95 times in 100, at best.
FEW_CLOSING_GAMES = 200

_SELDOM = 0.05
_WIDE = 0.2


def _log_choose(games: int, wins: int) -> float:
    return math.lgamma(games + 1) - math.lgamma(wins + 1) - math.lgamma(games - wins + 1)


def _log_beta(one: float, other: float) -> float:
    return math.lgamma(one) + math.lgamma(other) - math.lgamma(one + other)


def chance_after(check: GradedCheck, wins: int, games: int) -> float:
    """Give the chance that a bot passes the check in new games, having won so many of so many.

    Those games leave its strength in doubt, so this is a beta-binomial, from Jeffreys's prior.
    """
    won, lost = wins + 0.5, games - wins + 0.5
    logs = (
        _log_choose(check.games, more) + _log_beta(won + more, lost + check.games - more)
        for more in range(check.wins, check.games + 1)
    )
    return min(1.0, sum(math.exp(log - _log_beta(won, lost)) for log in logs))


def toss_up(check: GradedCheck) -> tuple[float, float]:
    """Give the shares of wins between which a bot neither passes nor fails 95 times in 100."""
    ways = [(wins, _log_choose(check.games, wins)) for wins in range(check.wins, check.games + 1)]

    def share_with(chance: float) -> float:
        low, high = 0.0, 1.0
        while high - low > 0.001:
            share = (low + high) / 2
            won, lost = math.log(share), math.log(1 - share)
            passes = sum(math.exp(log + wins * won + (check.games - wins) * lost) for wins, log in ways)
            low, high = (share, high) if passes < chance else (low, share)
        return round((low + high) / 2, 2)

    return share_with(_SELDOM), share_with(1 - _SELDOM)


def doubt_of(check: GradedCheck, low: float, high: float) -> Doubt | None:
    """Say why luck would decide too many grades, given the check's `toss_up`."""
    if high - low > _WIDE:
        return "few_games"
    if check.wins == check.games:
        return "no_loss"
    return "level" if low <= 0.5 <= high else None
