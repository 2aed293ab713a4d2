"""Decides what each line means for the games. It does no I/O: all that it decides goes into a batch.

A referee may die between commit and publish, so a command that the broker delivers again has both seats
prompted again. Any other repeat gets no answer, or one duplicate would echo for the rest of the game.

No message may stop a partition. Only the services' user may create, abort or time out a game, and a line that
makes us raise goes to the queue of dead letters.
"""

import time
import traceback
from collections.abc import Mapping
from typing import get_args

import msgspec
import structlog

from seabattle_engine import Fault, GameFinished, attempt, reject
from seabattle_protocol import names
from seabattle_protocol.lines import LineError
from seabattle_protocol.messages import (
    AbortGame,
    CreateGame,
    Error,
    Header,
    Limit,
    Marker,
    ServiceCommand,
    TimeOut,
    read_command,
    waste_of,
)
from seabattle_protocol.signing import Signer
from seabattle_store.log import Stream

from .batch import Batch
from .catch_up import CatchUp, read_hello
from .clocks import Clocks, Markers
from .floods import FloodLimiter
from .games import Failure, GameCache, HeldGame
from .inbound import Inbound, is_game_id
from .recorder import Recorder

_MOVES = ("fire", "fire_salvo", "place_fleet", "move_dutchman")
_service_command = msgspec.json.Decoder[ServiceCommand](ServiceCommand)
_log = structlog.get_logger()


class CommandHandler:
    def __init__(
        self,
        games: GameCache,
        clocks: Clocks,
        markers: Markers,
        catch_up: CatchUp,
        floods: FloodLimiter,
        signer: Signer,
        *,
        serves_lobby: bool,
    ) -> None:
        self._floods = floods
        self._games = games
        self._clocks = clocks
        self._markers = markers
        self._catch_up = catch_up
        self._recorder = Recorder(games, signer)
        self._serves_lobby = serves_lobby
        self._batch = Batch()
        self._elsewhere: Mapping[str, Stream] = {}

    def handle(self, batch: Batch, messages: list[Inbound], elsewhere: Mapping[str, Stream]) -> None:
        """Decide the messages, into a batch.

        `elsewhere` has the games that the messages name, and that exist but were not held.
        """
        self._batch, self._elsewhere = batch, elsewhere
        batch.at = int(time.time() * 1000)
        for inbound in messages:
            self._read(inbound)
        self._catch_up.answer_due(batch)
        for held in self._games.open.values() if batch.takes_over else ():
            batch.resend(held)

    def _read(self, inbound: Inbound) -> None:
        batch, account = self._batch, inbound.account
        written, delivery = len(batch.entries), inbound.delivery
        if delivery.lost_ms:
            self._clocks.credit_gateway(delivery.reply_to or "", delivery.lost_ms)
        for fault in inbound.faults:
            self._send_error(inbound, Error(fault.code, str(fault)))
        for line, header in inbound.lines:
            try:
                if account is None:
                    self._on_service_command(inbound, _service_command.decode(line))
                else:
                    self._on_bot_line(inbound, account, line, header)
            except Exception as error:
                self._dead_letter(inbound, line, header, error)
        if account and not inbound.is_repeat and not self._games.kinds.is_hosted(account):
            useful, lines = len(batch.entries) - written, len(inbound.lines) + len(inbound.faults)
            self._floods.count(account, waste_of(inbound.delivery.body, lines, useful), useful)

    def _dead_letter(self, inbound: Inbound, line: bytes, header: Header, error: Exception) -> None:
        # The error's own text could quote a fleet, so only its kind and place are logged.
        place = traceback.extract_tb(error.__traceback__)[-1]
        game = header.game if is_game_id(header.game) else None
        where = f"{place.name}:{place.lineno}"
        _log.error(
            "dead_letter", sender=inbound.delivery.sender, game=game, error=type(error).__name__, at=where
        )
        self._batch.dead_letters.append(line)

    def _answers(self, inbound: Inbound) -> bool:
        """Say whether it is for this partition to answer.

        The lobby reaches every partition, and one answer is enough.
        """
        return self._serves_lobby or inbound.delivery.key != names.LOBBY

    def _send_error(self, inbound: Inbound, error: Error) -> None:
        if inbound.account is None:
            _log.error("order_unreadable", cause=error.code)
        elif self._answers(inbound):
            self._batch.error(inbound.account, error)

    def _on_bot_line(self, inbound: Inbound, account: str, line: bytes, header: Header) -> None:
        kind, game, turn = header.type, header.game, header.turn
        if kind == "hello":
            self._on_hello(inbound, account, line)
            return
        held = self._games.get(game) if isinstance(game, str) else None
        if held is None or account not in held.accounts:
            if kind in _MOVES or kind in ("sync", "resign"):
                self._misdirected(inbound, header)
            return
        stream, seat = held.stream, held.accounts.index(account)
        self._batch.needs_fence_check = True
        if inbound.delivery.redelivered:
            # It may have been committed by a referee that died before it told anyone.
            self._batch.resend(held)
        if (
            inbound.delivery.has_priority
            and held.is_awaited(seat)
            and held.overdue[seat] == stream.turns[seat]
        ):
            self._recorder.time_out(self._batch, held, seat, held.prompted_at[seat])
        if kind == "sync":
            self._catch_up.on_sync(self._batch, held, seat, is_paid=inbound.is_paid)
        elif kind == "resign":
            self._resign(held, seat, line, header)
        elif type(turn) is int and turn == stream.turns[seat] and held.is_awaited(seat):
            if kind == "out_of_time" and held.hosted[seat]:
                self._recorder.time_out(self._batch, held, seat, self._batch.at - stream.limits_ms[seat])
            else:
                self._move(inbound, held, seat, line, header)
        elif kind in _MOVES and (error := self._out_of_turn(held, seat, turn)):
            self._batch.error(account, error)

    def _move(self, inbound: Inbound, held: HeldGame, seat: int, line: bytes, header: Header) -> None:
        game = held.stream.game
        try:
            events = attempt(game, seat, read_command(line, game.wants(seat)))
        except Fault as fault:
            if seat in held.guests:  # A person's slip is no strike.
                error = Error(fault.code, fault.message, held.stream.id, held.stream.turns[seat])
                self._batch.error(held.accounts[seat], error)
                return
            events = reject(game, seat, fault)
        if held.hosted[seat]:
            elapsed_ms = header.elapsed_ms if type(header.elapsed_ms) is int else 0
        else:
            # With priority it may have passed our markers, which then tell nothing of when it was sent.
            at = inbound.delivery.at
            elapsed_ms = self._clocks.charge(
                held, seat, at if inbound.delivery.has_priority else self._markers.queued_by(at)
            )
        self._recorder.answer(self._batch, held, seat, events, elapsed_ms)

    def _resign(self, held: HeldGame, seat: int, line: bytes, header: Header) -> None:
        if held.stream.game.outcome:
            return
        (ending,) = attempt(held.stream.game, seat, read_command(line, None))
        assert isinstance(ending, GameFinished)
        # One who chooses to leave is not kept waiting for a remote rival's fleet.
        if ending.reason == "resigned" and not (held.failures or held.hosted[1 - seat]):
            self._recorder.finish(self._batch, held, ending)
        else:
            is_named = held.hosted[seat] and ending.reason == "crashed" and header.limit in get_args(Limit)
            details = {"limit": header.limit} if is_named else {}
            self._recorder.fail(self._batch, held, seat, Failure(ending.reason, details))

    def _out_of_turn(self, held: HeldGame, seat: int, turn: object) -> Error | None:
        stream = held.stream
        if type(turn) is not int or not 0 <= turn < 2**31:
            return Error("malformed", "a command needs `turn`, the whole number from its prompt", stream.id)
        if stream.has_answered(seat, turn):
            return None
        outcome = stream.game.outcome
        ended = held.failures.get(seat) or outcome
        if ended and ended.reason == "timeout" and turn and turn == stream.turns[seat]:
            late = max(1, self._batch.at - stream.expired_at)
            return Error("too_late", f"this answer came {late:,} ms after time ran out", stream.id, turn)
        why = "the game is over" if outcome else f"you have no open prompt with turn {turn}"
        return Error("not_your_turn", why, stream.id, turn)

    def _misdirected(self, inbound: Inbound, header: Header) -> None:
        turn = header.turn if type(header.turn) is int and 0 <= header.turn < 2**31 else None
        if not isinstance(header.game, str):
            self._send_error(
                inbound, Error("malformed", f"{header.type} needs `game`, the id from its prompt")
            )
            return
        found, why = self._elsewhere.get(header.game), "you are in no game with this id"
        if found and inbound.account in (found.account0, found.account1):
            if inbound.delivery.key in (names.LOBBY, names.route(found.partition)):
                return  # Another partition answers, or it was put off, or its game is set aside.
            why = f"this game's commands need the routing key {names.route(found.partition)}, from reply_to"
        self._send_error(inbound, Error("unknown_game", why, header.game[:100], turn))

    def _on_hello(self, inbound: Inbound, account: str, line: bytes) -> None:
        try:
            hello = read_hello(line)
        except LineError as fault:
            self._send_error(inbound, Error(fault.code, str(fault)))
        else:
            self._catch_up.on_hello(self._batch, account, hello, store=self._answers(inbound))

    def _on_service_command(self, inbound: Inbound, command: ServiceCommand) -> None:
        batch = self._batch
        if inbound.delivery.sender == names.GATEWAY_USER and not isinstance(command, TimeOut):
            return  # A gateway only sends timeouts back, and one that is not due does nothing.
        if isinstance(command, Marker):
            batch.takes_over |= self._markers.take(command) and not self._clocks.running
            return
        batch.needs_fence_check = True
        held = self._games.get(command.game)
        if held is None:
            if isinstance(command, CreateGame) and command.game not in self._elsewhere:
                self._recorder.begin(batch, command)
            return
        if inbound.delivery.redelivered:
            batch.resend(held)
        if held.stream.game.outcome:
            return
        if isinstance(command, AbortGame):
            self._recorder.finish(batch, held, GameFinished(None, "aborted"))
        elif isinstance(command, TimeOut):
            for seat in self._clocks.late_seats(command, held):
                if inbound.delivery.has_priority:  # It has passed the plain answers, which may be in time.
                    held.overdue[seat] = held.stream.turns[seat]
                else:
                    self._recorder.time_out(batch, held, seat, held.prompted_at[seat])
