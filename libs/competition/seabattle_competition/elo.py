"""What a score between two bots says about their strengths."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)
# With fewer points than this on either side, or fewer decided games, the normal approximation misleads.
_ENOUGH = 10


class Score(NamedTuple):
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def plus(self, other: "Score") -> "Score":
        return Score(self.wins + other.wins, self.losses + other.losses, self.draws + other.draws)

    def for_rival(self) -> "Score":
        return Score(self.losses, self.wins, self.draws)


@dataclass
class Difference:
    """In Elo, with its 95% interval. An end that the games do not bound is None."""

    elo: float | None
    low: float | None
    high: float | None
    margin: float | None
    los: float  # The likelihood of superiority.


def elo_of(share: float) -> float:
    return 400 * math.log10(share / (1 - share))


def share_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def difference(score: Score) -> Difference:
    games, points, decided = score.games, score.points, score.wins + score.losses
    if not games:
        return Difference(None, None, None, None, 0.5)
    share = points / games
    if min(points, games - points, decided) >= _ENOUGH:
        error = math.sqrt(((score.wins + score.draws / 4) / games - share**2) / games)
        centre, reach, lead = share, Z95 * error, (share - 0.5) / error
    else:
        # Wilson's interval, which needs no estimate of the variance.
        pull = Z95**2 / games
        centre = (share + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        lead = (score.wins - score.losses) / math.sqrt(decided or 1)
    low = elo_of(centre - reach) if points else None
    high = elo_of(centre + reach) if points < games else None
    # A clean sweep has no finite estimate of its own, so it is given one drawn game.
    elo = elo_of(share if 0 < points < games else (points + 0.5) / (games + 1))
    margin = None if low is None or high is None else (high - low) / 2
    return Difference(elo, low, high, margin, NormalDist().cdf(lead))
