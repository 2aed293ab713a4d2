"""The order of the table, with the tie-breaks that suit each format."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from .events import Edition, Format, Placing
from .knockout import bracket, rounds_reached
from .scoreboard import Scoreboard


class Rank(NamedTuple):
    rank: int  # Shared by bots that no tie-break parts.
    bot: str
    sonneborn_berger: float
    buchholz: float


def ranking(
    scoreboard: Scoreboard, kind: Format, decided_rounds: int, edition: Edition, struck: Collection[str] = ()
) -> list[Rank]:
    """Those that are `struck` get no place, and all below them move up."""
    points = {bot: record.half_points / 2 for bot, record in scoreboard.records.items()}
    berger, buchholz = dict.fromkeys(points, 0.0), dict.fromkeys(points, 0.0)
    for (bot, rival), meeting in scoreboard.meetings.items():
        berger[bot] += meeting.half_points / 2 * points[rival]
        berger[rival] += meeting.rival_half_points / 2 * points[bot]
        buchholz[bot] += points[rival]
        buchholz[rival] += points[bot]
    progress = _progress(scoreboard, edition, decided_rounds) if kind == "knockout" else {}

    def merit(bot: str) -> tuple[float, ...]:
        record = scoreboard.records[bot]
        games = record.wins + record.losses + record.draws + record.forfeit_wins + record.forfeit_losses
        match kind:
            case "round-robin":
                return points[bot], berger[bot], record.wins
            case "swiss":
                return points[bot], buchholz[bot], berger[bot], record.wins
            case "knockout":
                return progress[bot]
            case "gauntlet":
                return points[bot] / (games or 1), record.wins

    ranks: list[Rank] = []
    for place, bot in enumerate(
        sorted((bot for bot in points if bot not in struck), key=merit, reverse=True), 1
    ):
        shared = ranks and merit(ranks[-1].bot) == merit(bot)
        ranks.append(Rank(ranks[-1].rank if shared else place, bot, berger[bot], buchholz[bot]))
    return ranks


def _progress(scoreboard: Scoreboard, edition: Edition, decided: int) -> dict[str, tuple[float, ...]]:
    """Points part nobody in a knockout: a bye scores none, and a tie-break adds some."""
    if edition > 2:
        return {bot: (reached,) for bot, reached in rounds_reached(scoreboard, decided).items()}
    ties_won = Counter(tie.winner for ties in bracket(scoreboard, decided) for tie in ties)
    return {bot: (ties_won[bot], record.half_points) for bot, record in scoreboard.records.items()}


def placings(scoreboard: Scoreboard, ranks: list[Rank]) -> tuple[Placing, ...]:
    records = ((rank.bot, scoreboard.records[rank.bot]) for rank in ranks)
    return tuple(Placing(bot, own.wins, own.losses, own.draws, own.half_points) for bot, own in records)
