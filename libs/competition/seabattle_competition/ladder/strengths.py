"""The Bradley–Terry fit over a ladder's versions, and which of them it has settled."""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ..elo import Score, share_of
from ..ratings import USUAL_ANCHOR, Rating, full_fit
from .state import Ladder

# The fit takes cubic time. Past this, the authors with the most versions lose their oldest from it.
RATED_VERSIONS = 2000
# However narrow its interval, a version is not settled by fewer rivals.
ENOUGH_RIVALS = 3
# If the ratings explained everything, at most this share of tables would show a pairing as unexplained.
_FALSE_ALARMS = 0.1


class Results(NamedTuple):
    """All that a fit needs. It is a copy, so that the ladder may go on meanwhile."""

    meetings: dict[tuple[int, int], Score]
    rated: frozenset[int]
    anchor: int | None


def rated_entries(ladder: Ladder) -> list[int]:
    """Each bot's present version, then each one's version before that, and so on."""
    seen, depths = Counter[str](), {}
    for number, entry in sorted(enumerate(ladder.entries), key=lambda one: (-one[1].entered_at, -one[0])):
        seen[bot := entry.contender.bot] += 1
        depths[number] = 0 if ladder.current.get(bot) == number else seen[bot]
    return sorted(sorted(depths, key=depths.__getitem__)[: max(RATED_VERSIONS, len(ladder.current))])


def results_of(ladder: Ladder, struck: Collection[str] = ()) -> Results:
    """Give the results from play, without those of the accounts that are `struck`."""
    rated = (one for one in rated_entries(ladder) if ladder.entries[one].contender.account not in struck)
    return Results(dict(ladder.meetings), frozenset(rated), ladder.current.get(USUAL_ANCHOR))


def closing_results(ladder: Ladder) -> Results:
    """Give the closing round's results, without the games of any bot that has left it since."""
    listed = ladder.listed()
    pairings = ladder.round.among(listed) if ladder.round else ()
    meetings = {pairing.entries: pairing.score for pairing in pairings if pairing.score.games}
    return Results(meetings, frozenset(listed), ladder.current.get(USUAL_ANCHOR))


class Misfit(NamedTuple):
    """A pairing that the ratings cannot explain, from the side of the version that did better."""

    surprise: float
    entries: tuple[int, int]
    score: Score
    expected: float  # In points.


class Strengths:
    """A version has a rating once a chain of games leads from it to the anchor."""

    def __init__(self, results: Results) -> None:
        meetings = {
            (str(one), str(other)): score
            for (one, other), score in results.meetings.items()
            if one in results.rated and other in results.rated
        }
        fitted = full_fit(meetings, str(-1 if results.anchor is None else results.anchor))
        self.ratings: dict[int, Rating] = {int(entry): rating for entry, rating in fitted.ratings.items()}
        self._places = {entry: place for place, entry in enumerate(self.ratings)}
        self._covariance = fitted.covariance
        self.misfits = _misfits(results.meetings, self.ratings)

    def covariance(self, one: int, other: int) -> float:
        """Of two rated entries, in Elo squared."""
        return float(self._covariance[self._places[one], self._places[other]])


def _misfits(meetings: dict[tuple[int, int], Score], ratings: dict[int, Rating]) -> list[Misfit]:
    """Give the pairings that luck would hardly give, the most surprising first.

    By Chernoff's bound, luck gives a surprise of `s`, either way, with a chance of at most 2 exp(-s).
    """
    found, bar = [], math.log(2 * max(1, len(meetings)) / _FALSE_ALARMS)
    for (one, other), score in meetings.items():
        if one in ratings and other in ratings:
            lead = ratings[one].elo - ratings[other].elo
            sides = [((one, other), score, lead), ((other, one), score.for_rival(), -lead)]
            due = [(pair, own, own.games * share_of(elo)) for pair, own, elo in sides]
            surprise = sum(own.points * math.log(own.points / fair) for _, own, fair in due if own.points)
            if surprise > bar:
                found.append(Misfit(surprise, *max(due, key=lambda side: side[1].points - side[2])))
    return sorted(found, reverse=True)


def is_settled(ladder: Ladder, strengths: Strengths, number: int) -> bool:
    entry, rating = ladder.entries[number], strengths.ratings.get(number)
    if entry.score.games >= ladder.setup.max_games:
        return True
    if rating and entry.used_ms >= 1000 * ladder.setup.max_seconds:
        return True
    if rating is None or rating.low is None or rating.high is None:
        return False
    has_met_enough = entry.rivals >= ENOUGH_RIVALS or entry.contender.kind == "built-in"
    return has_met_enough and rating.high - rating.low <= 2 * ladder.setup.width


def games_wanted(ladder: Ladder, strengths: Strengths, number: int) -> int:
    """Estimate the games that would settle a version, beyond those that have begun."""
    rating, total = strengths.ratings.get(number), ladder.setup.max_games
    if rating and rating.low is not None and rating.high is not None:
        excess = (rating.high - rating.low) / (2 * ladder.setup.width)
        total = min(total, math.ceil(ladder.entries[number].score.games * excess**2))
    return total - ladder.games_begun(number)
