"""A tournament's state. `decide` reads it, and only `evolve` changes it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from . import rounds
from .events import (
    GameScheduled,
    RoundPaired,
    TournamentStarted,
)
from .plan import planned_games
from .scoreboard import Scoreboard
from .sprt import Sprt
from .standings import Rank, ranking

Status: TypeAlias = Literal["running", "paused", "finished", "cancelled"]

# Rounds that need no results are paired ahead, up to this many pairings.
_AHEAD = 2048


@dataclass(slots=True)
class Pairing:
    """Two bots' games in a round. Numbers are fixed when it is paired, whatever order they are played in."""

    players: tuple[str, str]
    first_number: int
    games: int
    opener: int = 0  # The seat that fires first in its first game.
    issued: int = 0

    @property
    def next_number(self) -> int:
        return self.first_number + self.issued


class Tournament:
    def __init__(self, tournament_id: str, setup: TournamentStarted) -> None:
        self.id = tournament_id
        self.setup = setup
        self.scoreboard = Scoreboard(player.name for player in setup.players)
        self.round: RoundPaired | None = None
        self.paired: list[RoundPaired] = []  # Of a Swiss or a knockout, whose rounds are shown.
        self.tiebreaks: list[tuple[int, int]] = []  # The first and the last number of each set of such games.
        self.waiting: dict[tuple[str, str], Pairing] = {}
        self.in_play: dict[str, GameScheduled] = {}
        self.withdrawn: set[str] = set()
        self.given_up: set[str] = set()  # Forfeited, and not seen at a game since.
        self.paused = self.cancelled = self.over = False
        self.planned = planned_games(setup)
        self.games = self.moves = self.first_start = self.last_end = 0
        self.sprt = None
        if setup.sprt:
            self.sprt = Sprt(float(setup.sprt[0]), float(setup.sprt[1]), 2 * len(setup.rules))
        self.numbered = 0  # Games that have their numbers, played or not.

    @property
    def status(self) -> Status:
        if self.cancelled:
            return "cancelled"
        return "finished" if self.over else "paused" if self.paused else "running"

    @property
    def is_stopping(self) -> bool:
        return self.cancelled or bool(self.sprt and self.sprt.accepted)

    @property
    def is_complete(self) -> bool:
        return not self.in_play and (self.is_stopping or not (self.waiting or self._has_next_round()))

    @property
    def decided_rounds(self) -> int:
        if self.round is None:
            return 0
        played_out = not (self.waiting or self.in_play or self.cancelled or self._has_next_round())
        return self.round.round - (not played_out)

    def ranking(self) -> list[Rank]:
        return ranking(self.scoreboard, self.setup.format, self.decided_rounds, self.setup.edition)

    def round_due(self) -> RoundPaired | None:
        return rounds.next_round(self.setup, self.scoreboard, self.round) if self.may_pair else None

    def _has_next_round(self) -> bool:
        return rounds.has_next_round(self.setup, self.scoreboard, self.round)

    @property
    def may_pair(self) -> bool:
        busy = (
            self.waiting or self.in_play if rounds.needs_results(self.setup) else len(self.waiting) >= _AHEAD
        )
        return not busy and not self.is_stopping and self._has_next_round()
