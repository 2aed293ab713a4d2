"""The generalised sequential probability ratio test on logistic Elo, with α = β = 0.05."""

import math
from typing import Literal

from .elo import Score, share_of

BOUND = math.log(0.95 / 0.05)
# An outcome not yet seen is unlikely, not impossible.
_UNSEEN = 1e-3


def log_likelihood_ratio(score: Score, elo0: float, elo1: float) -> float:
    if not score.games:
        return 0.0
    return _best_fit(score, share_of(elo1)) - _best_fit(score, share_of(elo0))


def _best_fit(score: Score, share: float) -> float:
    """The log-likelihood, up to a constant, of the best odds of the outcomes that give this mean."""
    outcomes = [(count or _UNSEEN, value - share) for count, value in zip(score, (1, 0, 0.5), strict=True)]
    low, high = -1 / (1 - share), 1 / share
    for _ in range(48):
        tilt = (low + high) / 2
        if sum(count * gap / (1 + tilt * gap) for count, gap in outcomes) > 0:
            low = tilt
        else:
            high = tilt
    return -sum(count * math.log1p(tilt * gap) for count, gap in outcomes)


class Sprt:
    """Takes games in the order of their numbers, so that those which finish sooner count no sooner."""

    def __init__(self, elo0: float, elo1: float, cycle: int = 2) -> None:
        """It looks after each `cycle` games, when both bots have fired first equally often."""
        self.elo0, self.elo1 = elo0, elo1
        self.score = Score()
        self.llr = 0.0
        self.accepted: Literal["H0", "H1"] | None = None
        self._cycle = cycle
        self._taken = 0
        self._early: dict[int, Score] = {}

    def add(self, number: int, result: Score) -> None:
        self._early[number] = result
        while not self.accepted and self._taken + 1 in self._early:
            self._taken += 1
            self.score = self.score.plus(self._early.pop(self._taken))
            if self._taken % self._cycle == 0:
                self.llr = log_likelihood_ratio(self.score, self.elo0, self.elo1)
                if abs(self.llr) >= BOUND:
                    self.accepted = "H1" if self.llr > 0 else "H0"
