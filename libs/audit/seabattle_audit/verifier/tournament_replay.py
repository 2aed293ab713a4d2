"""Puts a tournament's events to `decide` again, which checks its pairings and standings."""

from seabattle_competition.commands import (
    Cancel,
    Command,
    Finish,
    ForfeitGame,
    PairRound,
    Pause,
    RecordGame,
    Resume,
    ScheduleGame,
    Start,
    Withdraw,
)
from seabattle_competition.decisions import decide, decide_start
from seabattle_competition.events import (
    BotWithdrawn,
    Event,
    GameForfeited,
    GameRecorded,
    GameScheduled,
    RoundPaired,
    TournamentCancelled,
    TournamentFinished,
    TournamentPaused,
    TournamentResumed,
    TournamentStarted,
)
from seabattle_competition.ladder.plan import match_score
from seabattle_competition.tournament import Tournament
from seabattle_competition.transitions import evolve
from seabattle_errors import InputError
from seabattle_protocol.entries import Entry
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS, game_setup, rulesets_of

from .errors import Flaw
from .game_replay import Played
from .ladder_replay import PlayedMatch


class TournamentReplay:
    def __init__(self, first: Entry) -> None:
        setup = TOURNAMENT_EVENTS.decode(first)
        if not isinstance(setup, TournamentStarted):
            raise Flaw("a tournament must begin with tournament_started")
        try:
            self.tournament = Tournament(first.stream, decide_start(Start(setup)))
        except InputError as refusal:
            raise Flaw(str(refusal)) from None
        self._rulesets = rulesets_of(setup)
        self._versions = {player.name: player.version for player in setup.players}

    @property
    def is_over(self) -> bool:
        return self.tournament.over

    def as_match(self, last_hash: str) -> PlayedMatch | None:
        """None unless it says that it is a ladder's or a contest's."""
        match = self.tournament
        if match.setup.ladder is None and match.setup.contest is None:
            return None
        return PlayedMatch(match.setup, last_hash, match_score(match), match.games == match.planned)

    def take(self, entry: Entry) -> tuple[str, Played] | None:
        """The game that the event records, if it records one."""
        if (event := TOURNAMENT_EVENTS.decode(entry)) is None:
            return None
        self._check(event)
        recorded = None
        if isinstance(event, GameRecorded):
            game = self.tournament.in_play[event.game_id]
            setup = game_setup(self.tournament.setup, self._rulesets, game)
            result = (event.game_hash, event.winner, event.reason, event.moves)
            recorded = game.game_id, Played(setup, *result, tuple(map(self._versions.get, game.players)))
        evolve(self.tournament, event)
        return recorded

    def _check(self, event: Event) -> None:
        if self.tournament.over:
            raise Flaw("the tournament is over")
        try:
            lawful = decide(self.tournament, _command_of(event))
        except InputError as refusal:
            raise Flaw(str(refusal)) from None
        if lawful != [event]:
            # Only these two events hold more than their commands do.
            if isinstance(event, GameScheduled):
                raise Flaw(f"game {event.number} has the wrong id, ruleset or first shot")
            raise Flaw("the standings do not follow from the games")


def _command_of(event: Event) -> Command:
    match event:
        case GameScheduled():
            return ScheduleGame(event.number, event.players, event.partition)
        case GameRecorded():
            return RecordGame(event)
        case GameForfeited():
            return ForfeitGame(event.number, event.players, event.missing)
        case RoundPaired():
            return PairRound(event)
        case TournamentStarted():
            return Start(event)
        case TournamentPaused():
            return Pause()
        case TournamentResumed():
            return Resume()
        case BotWithdrawn():
            return Withdraw(event.bot)
        case TournamentCancelled():
            return Cancel()
        case TournamentFinished():
            return Finish()
