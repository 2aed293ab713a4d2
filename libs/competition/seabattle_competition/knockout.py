"""A seeded bracket. The order of entry is the seeding, and the best seeds get the byes."""

from dataclasses import dataclass

from .scoreboard import Meeting, Scoreboard

TIEBREAKS = 3


@dataclass
class Tie:
    """`bots` has the better seed first, and only that one for a bye."""

    bots: list[str]
    points: list[float]
    winner: str | None


def bracket(scoreboard: Scoreboard, decided: int) -> list[list[Tie]]:
    """The first `decided` rounds with their winners, and the next if there is one."""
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
            winners.append(worse if points[1] > points[0] else better)
            settled = len(rounds) < decided or len(names) == 1
            ties.append(Tie(names, points[: len(names)], bots[winners[-1]] if settled else None))
        rounds.append(ties)
        seeds = winners
    return rounds


def level_pairs(ties: list[Tie]) -> list[tuple[str, str]]:
    return [(tie.bots[0], tie.bots[1]) for tie in ties if tie.points[1:] == tie.points[:1]]
