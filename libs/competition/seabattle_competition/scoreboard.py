"""Who has scored what against whom."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from .elo import Score


@dataclass(slots=True)
class Record:
    wins: int = 0
    losses: int = 0
    draws: int = 0
    forfeit_wins: int = 0
    forfeit_losses: int = 0
    byes: int = 0
    half_points: int = 0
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

    def have_met(self, bot: str, rival: str) -> bool:
        return (bot, rival) in self.meetings or (rival, bot) in self.meetings

    def add_played(self, pair: tuple[str, str], winner: int | None, reason: str) -> Score:
        """The game's result for seat 0. With no winner, only a level salvo game is a draw."""
        meeting = self.meetings[pair]
        if winner is not None:
            result = Score(1 - winner, winner, 0)
            self.records[pair[winner]].wins += 1
            self.records[pair[1 - winner]].losses += 1
            self.records[pair[1 - winner]].losses_by_reason[reason] += 1
        elif reason == "accuracy":
            result = Score(draws=1)
            for bot in pair:
                self.records[bot].draws += 1
        else:
            return Score()
        meeting.score = Score(*map(sum, zip(meeting.score, result, strict=True)))
        self._award(pair, 2 * result.wins + result.draws, 2 * result.losses + result.draws)
        return result

    def add_forfeit(self, pair: tuple[str, str], missing: Collection[str]) -> None:
        self.forfeited += 1
        for bot in pair:
            self.records[bot].forfeit_losses += bot in missing
            self.records[bot].forfeit_wins += bot not in missing
        self._award(pair, 2 * (pair[0] not in missing), 2 * (pair[1] not in missing))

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
