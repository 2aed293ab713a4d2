"""Who has scored what against whom."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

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
    lost: Counter[tuple[str, str]] = field(default_factory=Counter)  # By rival and reason.

    @property
    def losses_by_reason(self) -> dict[str, int]:
        reasons = Counter[str]()
        for (_, reason), games in self.lost.items():
            reasons[reason] += games
        return dict(sorted(reasons.items()))


@dataclass(slots=True)
class Meeting:
    """From the side of the bot in seat 0. Half-points include forfeits; the score is of games played."""

    score: Score = field(default_factory=Score)
    half_points: int = 0
    rival_half_points: int = 0
    forfeited: int = 0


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
        for bot, rival, score in zip(pair, pair[::-1], (result, result.for_rival()), strict=True):
            record = self.records[bot]
            record.played += 1
            record.wins += score.wins
            record.losses += score.losses
            record.draws += score.draws
            if score.losses:
                record.lost[rival, reason] += 1
        self.meetings[pair].score = self.meetings[pair].score.plus(result)
        self._award(pair, 2 * result.wins + result.draws, 2 * result.losses + result.draws)
        return result

    def add_forfeit(self, pair: tuple[str, str], missing: Collection[str], games: int = 1) -> None:
        self.forfeited += games
        self.meetings[pair].forfeited += games
        for bot in pair:
            self.records[bot].forfeit_losses += games * (bot in missing)
            self.records[bot].forfeit_wins += games * (bot not in missing)
        self._award(pair, 2 * games * (pair[0] not in missing), 2 * games * (pair[1] not in missing))

    def add_bye(self, bot: str, half_points: int) -> None:
        self.records[bot].byes += 1
        self.records[bot].half_points += half_points

    def played(self) -> dict[tuple[str, str], Score]:
        return {pair: meeting.score for pair, meeting in self.meetings.items() if meeting.score.games}

    def without(self, struck: Collection[str], *, as_forfeits: bool) -> "Scoreboard":
        """Give a copy in which these bots' games count for nobody, or as their rivals' wins by forfeit."""
        copy = Scoreboard(())
        copy.records = {bot: replace(own, lost=Counter(own.lost)) for bot, own in self.records.items()}
        copy.meetings, copy.forfeited, copy.left = dict(self.meetings), self.forfeited, self.left
        for pair, meeting in self.meetings.items():
            if not (out := set(pair).intersection(struck)):
                continue
            copy._take_back(pair)
            if as_forfeits:
                copy.meetings[pair] = Meeting()
                copy.add_forfeit(pair, out, meeting.score.games + meeting.forfeited)
        return copy

    def _take_back(self, pair: tuple[str, str]) -> None:
        meeting = self.meetings.pop(pair)
        self.forfeited -= meeting.forfeited
        scores, halves = (
            (meeting.score, meeting.score.for_rival()),
            (meeting.half_points, meeting.rival_half_points),
        )
        for bot, rival, score, half_points in zip(pair, pair[::-1], scores, halves, strict=True):
            record, by_forfeit = self.records[bot], (half_points - score.draws) // 2 - score.wins
            record.wins -= score.wins
            record.losses -= score.losses
            record.draws -= score.draws
            record.forfeit_wins -= by_forfeit
            record.forfeit_losses -= meeting.forfeited - by_forfeit
            record.half_points -= half_points
            record.lost = Counter({key: games for key, games in record.lost.items() if key[0] != rival})

    def _award(self, pair: tuple[str, str], first: int, second: int) -> None:
        self.meetings[pair].half_points += first
        self.meetings[pair].rival_half_points += second
        self.records[pair[0]].half_points += first
        self.records[pair[1]].half_points += second
