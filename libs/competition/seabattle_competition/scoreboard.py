"""Who has scored what against whom."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from .elo import Score


def result_of(winner: int | None, reason: str) -> Score:
    """A game's worth to seat 0. With no winner, a level salvo game is a draw, and no other counts."""
    if winner is None:
        return Score(draws=int(reason == "accuracy"))
    return Score(wins=1 - winner, losses=winner)


@dataclass(slots=True)
class Record:
    wins: int = 0
    losses: int = 0
    draws: int = 0
    played: int = 0  # Also counts the games that nobody won.
    forfeit_wins: int = 0
    forfeit_losses: int = 0
    byes: int = 0
    half_points: int = 0
    # Where a pairing has an odd number of games: how many more it has opened than its rivals have.
    openings: int = 0
    losses_by_reason: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True)
class Meeting:
    """From the side of the bot in seat 0. Half-points include forfeits; the score is of games played."""

    score: Score = field(default_factory=Score)
    half_points: int = 0
    rival_half_points: int = 0


class Scoreboard:
    def __init__(self, bots: Iterable[str]) -> None:
        self.records = {bot: Record() for bot in bots}
        self.meetings: dict[tuple[str, str], Meeting] = {}
        self.forfeited = 0
        # Withdrawn bots, each with the first round that it does not finish. Empty in the first edition.
        self.left: dict[str, int] = {}

    @property
    def remaining(self) -> list[str]:
        return [bot for bot in self.records if bot not in self.left]

    def have_met(self, bot: str, rival: str) -> bool:
        return (bot, rival) in self.meetings or (rival, bot) in self.meetings

    def add_played(self, pair: tuple[str, str], winner: int | None, reason: str) -> Score:
        """Gives the game's result for seat 0."""
        result = result_of(winner, reason)
        for bot, score in zip(pair, (result, result.for_rival()), strict=True):
            record = self.records[bot]
            record.played += 1
            record.wins += score.wins
            record.losses += score.losses
            record.draws += score.draws
            if score.losses:
                record.losses_by_reason[reason] += 1
        self.meetings[pair].score = self.meetings[pair].score.plus(result)
        self._award(pair, 2 * result.wins + result.draws, 2 * result.losses + result.draws)
        return result

    def add_forfeit(self, pair: tuple[str, str], missing: Collection[str], games: int = 1) -> None:
        self.forfeited += games
        for bot in pair:
            self.records[bot].forfeit_losses += games * (bot in missing)
            self.records[bot].forfeit_wins += games * (bot not in missing)
        self._award(pair, 2 * games * (pair[0] not in missing), 2 * games * (pair[1] not in missing))

    def add_bye(self, bot: str, half_points: int) -> None:
        self.records[bot].byes += 1
        self.records[bot].half_points += half_points

    def played(self) -> dict[tuple[str, str], Score]:
        return {pair: meeting.score for pair, meeting in self.meetings.items() if meeting.score.games}

    def _award(self, pair: tuple[str, str], first: int, second: int) -> None:
        self.meetings[pair].half_points += first
        self.meetings[pair].rival_half_points += second
        self.records[pair[0]].half_points += first
        self.records[pair[1]].half_points += second
