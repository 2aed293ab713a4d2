"""The fold of a tournament's events. It refuses any event that does not follow from those before it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from seabattle_errors import InputError

from . import rounds
from .elo import Score
from .events import (
    BotWithdrawn,
    Event,
    GameForfeited,
    GameRecorded,
    GameScheduled,
    OrganiserAction,
    RoundPaired,
    TournamentCancelled,
    TournamentFinished,
    TournamentPaused,
    TournamentResumed,
    TournamentStarted,
)
from .plan import check_plan, planned_games
from .scoreboard import Meeting, Scoreboard
from .sprt import Sprt
from .standings import Rank, placings, ranking

Status: TypeAlias = Literal["running", "paused", "finished", "cancelled"]

# Rounds that need no results are paired ahead, up to this many pairings.
_AHEAD = 2048


class StreamError(InputError):
    """The event cannot come next."""


@dataclass(slots=True)
class Pairing:
    """Two bots' games in a round. Numbers are fixed when it is paired, whatever order they are played in."""

    players: tuple[str, str]
    first_number: int
    games: int
    issued: int = 0

    @property
    def next_number(self) -> int:
        return self.first_number + self.issued


class Tournament:
    def __init__(self, tournament_id: str, setup: TournamentStarted) -> None:
        check_plan(setup)
        self.id = tournament_id
        self.setup = setup
        self.scoreboard = Scoreboard(player.name for player in setup.players)
        self.round: RoundPaired | None = None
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
        self._numbered = 0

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
        return ranking(self.scoreboard, self.setup.format, self.decided_rounds)

    def round_due(self) -> RoundPaired | None:
        return rounds.next_round(self.setup, self.scoreboard, self.round) if self._may_pair() else None

    def next_game(self, pairing: Pairing, partition: int) -> GameScheduled:
        """Rulesets take turns, and within each the first shot alternates."""
        lap, ruleset = divmod(pairing.issued, len(self.setup.rules))
        number = pairing.next_number
        game_id = f"{self.id}-{number}"
        return GameScheduled(number, game_id, partition, pairing.players, ruleset, (lap + ruleset) % 2)

    def ending(self) -> TournamentFinished:
        return TournamentFinished(placings(self.scoreboard, self.ranking()))

    def refusal(self, action: OrganiserAction) -> str | None:
        """Why the organiser cannot do this now."""
        if self.over or self.cancelled:
            return f"{self.id} is {self.status}"
        if isinstance(action, TournamentPaused) and self.paused:
            return f"{self.id} is paused already"
        if isinstance(action, TournamentResumed) and not self.paused:
            return f"{self.id} is not paused"
        if isinstance(action, BotWithdrawn) and action.bot not in self.scoreboard.records:
            return f"{self.id} has no bot named {action.bot[:40]!r}"
        if isinstance(action, BotWithdrawn) and action.bot in self.withdrawn:
            return f"{action.bot} is withdrawn already"
        return None

    def apply(self, event: Event) -> None:
        if self.over or isinstance(event, TournamentStarted):
            raise StreamError("the tournament is over" if self.over else "the tournament starts twice")
        match event:
            case GameScheduled():
                self._schedule(event)
            case GameRecorded():
                self._record(event)
            case GameForfeited():
                self._forfeit(event)
            case RoundPaired():
                self._pair(event)
            case TournamentFinished():
                self._finish(event)
            case _:
                self._apply_action(event)

    def _has_next_round(self) -> bool:
        return rounds.has_next_round(self.setup, self.scoreboard, self.round)

    def _may_pair(self) -> bool:
        busy = (
            self.waiting or self.in_play if rounds.needs_results(self.setup) else len(self.waiting) >= _AHEAD
        )
        return not busy and not self.is_stopping and self._has_next_round()

    def _pair(self, event: RoundPaired) -> None:
        if not (self._may_pair() and rounds.is_lawful(self.setup, self.scoreboard, self.round, event)):
            raise StreamError(f"round {event.round} is not paired as a {self.setup.format} must be")
        self.round = event
        self.planned += len(event.pairs) * event.games if event.tiebreak else 0
        for pair in event.pairs:
            self.scoreboard.meetings.setdefault(pair, Meeting())
            self.waiting[pair] = Pairing(pair, self._numbered + 1, event.games)
            self._numbered += event.games
        for bot in event.byes if self.setup.format == "swiss" else ():
            self.scoreboard.add_bye(bot, 2 * event.games)

    def _next_of(self, event: GameScheduled | GameForfeited) -> Pairing:
        pairing = self.waiting.get(event.players)
        if pairing is None or pairing.next_number != event.number:
            raise StreamError(f"game {event.number} is not the next one of its pairing")
        return pairing

    def _issue(self, pairing: Pairing) -> None:
        pairing.issued += 1
        if pairing.issued == pairing.games:
            del self.waiting[pairing.players]

    def _schedule(self, event: GameScheduled) -> None:
        pairing = self._next_of(event)
        if event != self.next_game(pairing, event.partition):
            raise StreamError(f"game {event.number} has the wrong id, ruleset or first shot")
        self._issue(pairing)
        self.in_play[event.game_id] = event
        self.given_up.difference_update(event.players)

    def _record(self, event: GameRecorded) -> None:
        scheduled = self.in_play.get(event.game_id)
        if scheduled is None or scheduled.number != event.number or event.winner not in (0, 1, None):
            raise StreamError(f"game {event.number} is recorded, but was not in play")
        del self.in_play[event.game_id]
        self.moves += event.moves
        self.first_start = min(self.first_start or event.started_at, event.started_at)
        self.last_end = max(self.last_end, event.finished_at)
        result, missing = Score(), self.withdrawn.intersection(scheduled.players)
        if event.reason != "aborted":
            self.games += 1
            result = self.scoreboard.add_played(scheduled.players, event.winner, event.reason)
        elif missing:
            self.scoreboard.add_forfeit(scheduled.players, missing)
        if self.sprt:
            self.sprt.add(event.number, result)

    def _forfeit(self, event: GameForfeited) -> None:
        if not event.missing or not set(event.missing) <= set(event.players):
            raise StreamError(f"game {event.number} is forfeited by none of its players")
        self._issue(self._next_of(event))
        self.scoreboard.add_forfeit(event.players, event.missing)
        self.given_up.update(event.missing)
        if self.sprt:
            self.sprt.add(event.number, Score())

    def _finish(self, event: TournamentFinished) -> None:
        if not self.is_complete:
            raise StreamError("the tournament finishes with games still to play or to record")
        if event != self.ending():
            raise StreamError("the standings do not follow from the games")
        self.over = True

    def _apply_action(self, action: OrganiserAction) -> None:
        if refusal := self.refusal(action):
            raise StreamError(refusal)
        match action:
            case BotWithdrawn():
                self.withdrawn.add(action.bot)
            case TournamentCancelled():
                self.cancelled = True
            case _:
                self.paused = isinstance(action, TournamentPaused)
