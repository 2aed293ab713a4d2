"""A seeded bracket. The order of entry is the seeding, and the best seeds get the byes."""

from dataclasses import dataclass
from math import inf

from .scoreboard import Meeting, Scoreboard

TIEBREAKS = 3


@dataclass
class Tie:
    """`bots` has the better seed first, and only that one for a bye."""

    bots: list[str]
    points: list[float]
    winner: str | None


def bracket(scoreboard: Scoreboard, decided: int) -> list[list[Tie]]:
    """The first `decided` rounds with their winners, and the next if there is one.

    A bot that is withdrawn before its tie is over loses it, whatever the score. If both are, nobody wins.
    """
    bots, seeds = list(scoreboard.records), [0]
    while len(seeds) < len(bots):
        seeds = [seed for upper in seeds for seed in (upper, 2 * len(seeds) - 1 - upper)]
    rounds: list[list[Tie]] = []
    while len(seeds) > 1 and len(rounds) <= decided:
        ties, winners = [], []
        for pair in zip(seeds[::2], seeds[1::2], strict=True):
            better, worse = sorted(pair)
            names = [bots[seed] for seed in (better, worse) if seed < len(bots)]
            meeting = scoreboard.meetings.get((names[0], names[-1])) or Meeting()
            points = [meeting.half_points / 2, meeting.rival_half_points / 2]
            staying = [bot for bot in names if scoreboard.left.get(bot, inf) > len(rounds) + 1]
            contested = len(staying) == 2
            worse_wins = points[1] > points[0] if contested else staying == names[1:] != []
            winners.append(worse if worse_wins else better)
            settled = staying and (len(rounds) < decided or not contested)
            ties.append(Tie(names, points[: len(names)], bots[winners[-1]] if settled else None))
        rounds.append(ties)
        seeds = winners
    return rounds


def rounds_reached(scoreboard: Scoreboard, decided: int) -> dict[str, float]:
    """The round in which each bot went out.

    It is infinite for the winner and for those still in, and 0 for one that was withdrawn before playing.
    """
    reached: dict[str, float] = {bot: scoreboard.left.get(bot, inf) for bot in scoreboard.records}
    for number, ties in enumerate(bracket(scoreboard, decided)[:decided], 1):
        for tie in ties:
            reached |= {bot: min(reached[bot], number) for bot in tie.bots if bot != tie.winner}
    return reached | {bot: 0 for bot in scoreboard.left if not scoreboard.records[bot].played}


def level_pairs(ties: list[Tie], scoreboard: Scoreboard) -> list[tuple[str, str]]:
    return [
        (tie.bots[0], tie.bots[1])
        for tie in ties
        if tie.points[1:] == tie.points[:1] and scoreboard.left.keys().isdisjoint(tie.bots)
    ]
