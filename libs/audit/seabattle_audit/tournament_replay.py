"""Folds a tournament's stream, which checks its pairings and standings, and notes the games that it names."""

from typing import Any, get_args

import msgspec

from seabattle_competition.events import Event, GameRecorded, TournamentStarted, read_event
from seabattle_competition.plan import PlanError
from seabattle_competition.tournament import StreamError, Tournament
from seabattle_engine import GameStarted, Ruleset

from .errors import Flaw
from .game_replay import Played

_KNOWN = frozenset(kind.__struct_config__.tag for kind in get_args(Event))


class TournamentReplay:
    def __init__(self, tournament: str, line: bytes) -> None:
        setup = read_event(line)
        if not isinstance(setup, TournamentStarted):
            raise Flaw("a tournament must begin with tournament_started")
        try:
            self._tournament = Tournament(tournament, setup)
        except PlanError as error:
            raise Flaw(str(error)) from None
        self._rules = [msgspec.convert(rules, Ruleset) for rules in setup.rules]

    @property
    def is_over(self) -> bool:
        return self._tournament.over

    def take(self, line: bytes, fields: dict[str, Any]) -> tuple[str, Played] | None:
        """The game that the event records, if it records one."""
        if fields["type"] not in _KNOWN:
            return None
        event, plan = read_event(line), self._tournament.setup
        game = self._tournament.in_play.get(event.game_id) if isinstance(event, GameRecorded) else None
        try:
            self._tournament.apply(event)
        except StreamError as error:
            raise Flaw(str(error)) from None
        if game is None or not isinstance(event, GameRecorded):
            return None
        rules = self._rules[game.ruleset]
        setup = GameStarted(rules, game.players, game.first, plan.move_ms, plan.game_ms, plan.strikes)
        return game.game_id, Played(setup, event.game_hash, event.winner, event.reason, event.moves)
