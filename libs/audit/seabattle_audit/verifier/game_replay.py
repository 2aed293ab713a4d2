"""Plays a game's events through the engine again, and checks each answer."""

from typing import Any, NamedTuple

import msgspec

from seabattle_engine import (
    Command,
    CommandRejected,
    DutchmanMoved,
    Event,
    Fault,
    Fire,
    FireSalvo,
    Fleet,
    FleetPlaced,
    GameFinished,
    GameStarted,
    MoveDutchman,
    OutOfTurnError,
    PlaceFleet,
    Reason,
    RulesError,
    SalvoFired,
    ShotFired,
    attempt,
    evolve,
    reject,
    start,
    time_out,
)
from seabattle_engine.placing import FAILURES, ending_after, has_struck_out
from seabattle_engine.rules import check_ruleset
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry

from .errors import Flaw


class Played(NamedTuple):
    """All that a tournament's stream says of a game."""

    setup: GameStarted
    hash: str
    winner: int | None
    reason: str
    moves: int
    versions: tuple[str | None, ...]  # Of hand-ins.


class _Versions(msgspec.Struct):
    versions: tuple[str | None, str | None] = (None, None)


class _Cause(msgspec.Struct):
    reason: Reason


class _Causes(msgspec.Struct):
    causes: tuple[_Cause, _Cause]


class GameReplay:
    def __init__(self, first: Entry) -> None:
        setup = GAME_EVENTS.decode(first)
        if not isinstance(setup, GameStarted) or setup.first not in (0, 1) or not 1 <= setup.strikes <= 100:
            raise Flaw("a game must begin with a lawful game_started")
        try:
            check_ruleset(setup.rules)
        except RulesError as error:
            raise Flaw(f"the ruleset is not lawful: {error}") from None
        self.game = start(setup)
        self.moves = 0
        self.fleets: dict[str, Fleet] = {}  # By player, as they were placed.
        self._versions = _versions_in(first)
        self._due: list[Event] = []

    @property
    def is_over(self) -> bool:
        return self.game.outcome is not None

    def played(self, last_hash: str) -> Played:
        assert self.game.outcome
        return Played(
            self.game.setup,
            last_hash,
            self.game.outcome.winner,
            self.game.outcome.reason,
            self.moves,
            self._versions,
        )

    def take(self, entry: Entry, fields: dict[str, Any]) -> None:
        if self.game.outcome:
            raise Flaw("an event follows the end of the game")
        if (event := GAME_EVENTS.decode(entry)) is None:
            return
        lawful, *self._due = self._due or self._consequences(event)
        if not any(board.placed for board in self.game.boards):
            self._due = []  # After a last strike in placing, the other side may be awaited.
        if event != lawful:
            raise Flaw(f"by the rules this must be {msgspec.json.encode(lawful).decode()[:300]}")
        self.game = evolve(self.game, event)
        if isinstance(event, FleetPlaced) and event.secret:
            self.fleets[self.game.setup.players[event.seat]] = event.secret.units
        if self.game.outcome and fields.get("moves", self.moves) != self.moves:
            raise Flaw(f"the game had {self.moves} moves")
        if self.game.outcome and "causes" in fields:
            self._check_causes(event, [cause.reason for cause in _causes_in(entry)])

    def _check_causes(self, ending: Event, reasons: list[Reason]) -> None:
        """Of a game in which both sides failed to place."""
        if (
            any(board.placed for board in self.game.boards)
            or not set(reasons) <= set(FAILURES)
            or ending != ending_after(self.game, dict(enumerate(reasons)))
            or [reason == "illegal_commands" for reason in reasons]
            != [has_struck_out(self.game, seat) for seat in (0, 1)]
        ):
            raise Flaw("the causes do not fit how the game ended")

    def _consequences(self, event: Event) -> list[Event]:
        if isinstance(event, GameStarted):
            raise Flaw("the game starts twice")
        if isinstance(event, GameFinished):
            return [self._called_off(event)]
        if (
            event.seat not in (0, 1)
            or not self.game.wants(event.seat)
            or has_struck_out(self.game, event.seat)
        ):
            raise Flaw(f"it is not the turn of seat {event.seat}")
        if isinstance(event, CommandRejected) and event.secret:
            return reject(self.game, event.seat, Fault(event.secret.code, event.secret.message))
        self.moves += 1
        try:
            return attempt(self.game, event.seat, _command_of(event))
        except (Fault, OutOfTurnError) as fault:
            raise Flaw(f"the move is illegal: {fault}") from None

    def _called_off(self, ending: GameFinished) -> GameFinished:
        """An end that no move caused."""
        if ending.reason == "aborted":
            return GameFinished(None, "aborted")
        struck_out = [seat for seat in (0, 1) if has_struck_out(self.game, seat)]
        neither_placed = not any(board.placed for board in self.game.boards)
        if struck_out:
            nobody_wins = len(struck_out) == 2 or (neither_placed and ending.winner is None)
            return GameFinished(None if nobody_wins else 1 - struck_out[0], "illegal_commands")
        if neither_placed and ending.winner is None and ending.reason in ("crashed", "resigned"):
            return GameFinished(None, ending.reason)
        if ending.reason == "timeout":
            awaited = [seat for seat in (0, 1) if self.game.wants(seat)]
            return time_out([seat for seat in awaited if seat != ending.winner] or awaited)
        if ending.reason in ("resigned", "crashed") and ending.winner in (0, 1):
            return GameFinished(ending.winner, ending.reason)
        raise Flaw(f"by the rules the game does not end here with {ending.reason}")


def _versions_in(first: Entry) -> tuple[str | None, ...]:
    said = msgspec.json.decode(first.body, type=_Versions).versions
    return tuple(map(names.hash_in, said))


def _causes_in(last: Entry) -> tuple[_Cause, _Cause]:
    try:
        return msgspec.json.decode(last.body, type=_Causes).causes
    except msgspec.ValidationError as error:
        raise Flaw(f"the causes cannot be read: {error}") from None


def _command_of(event: Event) -> Command:
    match event:
        case ShotFired():
            return Fire(event.cell)
        case SalvoFired():
            return FireSalvo(event.cells)
        case FleetPlaced() if event.secret:
            return PlaceFleet(event.secret.units)
        case DutchmanMoved() if event.secret:
            return MoveDutchman(event.secret.by)
    raise Flaw("the secret is missing")
