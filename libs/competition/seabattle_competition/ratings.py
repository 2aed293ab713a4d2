"""A Bradley–Terry fit on the Elo scale, with 95% intervals around a named anchor."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from .elo import Z95, Score

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Meetings: TypeAlias = Mapping[tuple[str, str], Score]

USUAL_ANCHOR = "hunter"
ELO_A_LOGIT = 400 / math.log(10)


@dataclass
class Rating:
    """Against the anchor. An end that the games do not bound is None."""

    elo: float
    low: float | None
    high: float | None


class Fit(NamedTuple):
    ratings: dict[str, Rating]
    covariance: "NDArray[np.float64]"  # In Elo squared, in the order of `ratings`.


def choose_anchor(meetings: Meetings, wanted: str | None = None) -> str | None:
    """The wanted bot if it has played, else `hunter`, else the one that best links winners to losers."""
    won: defaultdict[str, float] = defaultdict(float)
    lost: defaultdict[str, float] = defaultdict(float)
    for (bot, rival), score in meetings.items():
        for one, other, points in ((bot, rival, score.points), (rival, bot, score.games - score.points)):
            won[one] += points
            lost[other] += points
    named = next((bot for bot in (wanted, USUAL_ANCHOR) if bot in won), None)
    return named or max(sorted(won), key=lambda bot: min(won[bot], lost[bot]), default=None)


def fit(meetings: Meetings, anchor: str) -> dict[str, Rating]:
    """`meetings` has each pair that played, once. A bot with no chain of games to the anchor is left out."""
    return full_fit(meetings, anchor).ratings


def full_fit(meetings: Meetings, anchor: str) -> Fit:
    took_from: defaultdict[str, list[str]] = defaultdict(list)
    gave_to: defaultdict[str, list[str]] = defaultdict(list)
    for (bot, rival), score in meetings.items():
        for one, other, points in ((bot, rival, score.points), (rival, bot, score.games - score.points)):
            if points:
                took_from[one].append(other)
                gave_to[other].append(one)
    bots = [anchor, *sorted(_reached(anchor, took_from, gave_to) - {anchor})]
    has_ceiling, has_floor = _reached(anchor, took_from), _reached(anchor, gave_to)
    elos, covariance = _solve(meetings, bots)
    reaches = (Z95 * covariance.diagonal() ** 0.5).tolist()
    ratings = {
        bot: Rating(
            round(elo, 1) + 0.0,  # Never -0.0.
            round(elo - reach, 1) if bot in has_floor else None,
            round(elo + reach, 1) if bot in has_ceiling else None,
        )
        for bot, elo, reach in zip(bots, elos, reaches, strict=True)
    }
    return Fit(ratings, covariance)


def fit_groups(meetings: Meetings) -> dict[str, dict[str, Rating]]:
    """By anchor, each group that games link. That of `hunter`, or else the largest, is first."""
    rivals: defaultdict[str, list[str]] = defaultdict(list)
    for bot, rival in meetings:
        rivals[bot].append(rival)
        rivals[rival].append(bot)
    group_of: dict[str, str] = {}
    for bot in rivals:
        if bot not in group_of:
            group_of |= dict.fromkeys(_reached(bot, rivals), bot)
    groups: defaultdict[str, dict[tuple[str, str], Score]] = defaultdict(dict)
    for pair, score in meetings.items():
        groups[group_of[pair[0]]][pair] = score
    fitted = {anchor: fit(met, anchor) for met in groups.values() if (anchor := choose_anchor(met))}
    return dict(
        sorted(fitted.items(), key=lambda group: (group[0] != USUAL_ANCHOR, -len(group[1]), group[0]))
    )


def _reached(start: str, *links: Mapping[str, list[str]]) -> set[str]:
    reached, edge = {start}, {start}
    while edge := {other for link in links for bot in edge for other in link.get(bot, ())} - reached:
        reached |= edge
    return reached


def _solve(meetings: Meetings, bots: list[str]) -> tuple[list[float], "NDArray[np.float64]"]:
    """Each bot's Elo above the first, and their covariance, by Newton's method."""
    import numpy as np  # A tenth of a second that most commands never need.

    place = {bot: index for index, bot in enumerate(bots)}
    points = np.zeros((len(bots), len(bots)))
    for (bot, rival), score in meetings.items():
        if bot in place:
            points[place[bot], place[rival]] = score.points
            points[place[rival], place[bot]] = score.games - score.points
    # Each bot gets half a drawn game, spread over its rivals, which keeps a clean sweep finite.
    met = (points + points.T) > 0
    spread = met / np.maximum(met.sum(axis=1, keepdims=True), 1)
    points += (spread + spread.T) / 4
    games, strengths = points + points.T, np.zeros(len(bots))
    for _ in range(100):
        expected = 0.5 + 0.5 * np.tanh((strengths[:, None] - strengths[None, :]) / 2)
        weights = games * expected * expected.T
        information = (np.diag(weights.sum(axis=1)) - weights)[1:, 1:] + 1e-9 * np.eye(len(bots) - 1)
        step = np.linalg.solve(information, (points - games * expected).sum(axis=1)[1:])
        longest = np.abs(step).max(initial=0)
        strengths[1:] += step / max(1, longest / 2)
        if longest < 1e-6:
            break
    covariance = np.zeros_like(points)
    covariance[1:, 1:] = np.linalg.inv(information) * ELO_A_LOGIT**2
    return (strengths * ELO_A_LOGIT).tolist(), covariance
