"""Decides what each line means for the games. It does no I/O: all that it decides goes into a batch."""

import traceback
from collections.abc import Mapping

import msgspec
import structlog

from seabattle_engine import Fault, GameFinished, attempt, reject, time_out
from seabattle_protocol import limits, names
from seabattle_protocol.commands import read_command
from seabattle_protocol.lines import LineError, read_line
from seabattle_protocol.messages import (
    PROTOCOL,
    AbortGame,
    CreateGame,
    Error,
    Header,
    Hello,
    Marker,
    ServiceCommand,
    TimeOut,
    Welcome,
    encode,
)
from seabattle_protocol.signing import Signer
from seabattle_store.log import Stream

from . import metrics
from .batch import Batch
from .clocks import Clocks
from .games import GameCache, HeldGame
from .inbound import Inbound, is_game_id
from .rate_limits import IDLE_MESSAGE, FloodLimiter, Throttle
from .recorder import Recorder
from .run_accounts import RunAccounts

_MOVES = ("fire", "fire_salvo", "place_fleet", "move_dutchman")
_hello = msgspec.json.Decoder(Hello)
_service_command = msgspec.json.Decoder[ServiceCommand](ServiceCommand)
_log = structlog.get_logger()


class CommandHandler:
    def __init__(
        self,
        games: GameCache,
        clocks: Clocks,
        runs: RunAccounts,
        floods: FloodLimiter,
        signer: Signer,
        *,
        hosts_lobby: bool,
    ) -> None:
        self._floods = floods
        self._games = games
        self._clocks = clocks
        self._runs = runs
        self._recorder = Recorder(games, signer)
        self._hosts_lobby = hosts_lobby
        self._hellos = Throttle[str]()
        self._syncs = Throttle[tuple[HeldGame, int]]()
        self._batch = Batch()
        self._elsewhere: Mapping[str, Stream] = {}

    @property
    def has_deferred(self) -> bool:
        return bool(self._hellos.waiting or self._syncs.waiting)

    def handle(self, messages: list[Inbound], elsewhere: Mapping[str, Stream]) -> Batch:
        """`elsewhere` has the games that the messages name, and that exist but are not ours to play."""
        batch = self._batch = Batch()
        self._elsewhere = elsewhere
        for inbound in messages:
            self._read(inbound)
        for account in self._hellos.due():
            self._welcome(account)
        batch.to_resend.update(dict.fromkeys(self._syncs.due()))
        for held in self._games.open.values() if batch.takes_over else ():
            batch.resend(held)
        return batch

    def _read(self, inbound: Inbound) -> None:
        batch, account = self._batch, inbound.account
        written = len(batch.entries)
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
        if account is None:
            return
        batch.needs_fence_check = True
        useful = len(batch.entries) - written
        idle_lines = max(0, len(inbound.lines) + len(inbound.faults) - useful)
        waste = idle_lines + len(inbound.delivery.body) // 1024 + (0 if useful else IDLE_MESSAGE)
        games = len(self._games.by_account.get(account, ()))
        if not self._runs.lease_of(account) and self._floods.floods(account, waste, useful, games):
            batch.flooders.append(account)

    def _dead_letter(self, inbound: Inbound, line: bytes, header: Header, error: Exception) -> None:
        # The error's own text could quote a fleet, so only its kind and place are logged.
        place = traceback.extract_tb(error.__traceback__)[-1]
        game = header.game if is_game_id(header.game) else None
        where = f"{place.name}:{place.lineno}"
        _log.error(
            "dead_letter", sender=inbound.delivery.sender, game=game, error=type(error).__name__, at=where
        )
        self._batch.dead_letters.append(line)

    def _send_error(self, inbound: Inbound, error: Error) -> None:
        # The lobby reaches every partition, and one answer is enough.
        if inbound.account and (self._hosts_lobby or inbound.delivery.key != names.LOBBY):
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
        if inbound.delivery.redelivered:
            # It may have been committed by a referee that died before it told anyone.
            self._batch.resend(held)
        if kind == "sync":
            self._syncs.ask((held, seat))
        elif kind == "resign":
            self._resign(held, seat, line)
        elif type(turn) is int and turn and turn == stream.turns[seat] and not stream.game.outcome:
            self._move(inbound, held, seat, line)
        elif kind in _MOVES and (error := self._out_of_turn(held, seat, turn)):
            self._batch.error(account, error)

    def _move(self, inbound: Inbound, held: HeldGame, seat: int, line: bytes) -> None:
        game = held.stream.game
        try:
            events = attempt(game, seat, read_command(line, game.wants(seat)))
        except Fault as fault:
            events = reject(game, seat, fault)
        self._recorder.answer(self._batch, held, events, self._clocks.charge(held, seat, inbound.delivery.at))

    def _resign(self, held: HeldGame, seat: int, line: bytes) -> None:
        if not held.stream.game.outcome:
            (ending,) = attempt(held.stream.game, seat, read_command(line, None))
            assert isinstance(ending, GameFinished)
            self._recorder.finish(self._batch, held, ending)

    def _out_of_turn(self, held: HeldGame, seat: int, turn: object) -> Error | None:
        stream = held.stream
        if type(turn) is not int or not 0 <= turn < 2**31:
            return Error("malformed", "a command needs `turn`, the whole number from its prompt", stream.id)
        if stream.has_answered(seat, turn):
            return None
        outcome = stream.game.outcome
        if outcome and outcome.reason == "timeout" and turn and turn == stream.turns[seat]:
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
                return  # Another partition answers, or a later release will prompt it again.
            why = f"this game's commands need the routing key {names.route(found.partition)}, from reply_to"
        self._send_error(inbound, Error("unknown_game", why, header.game[:100], turn))

    def _on_hello(self, inbound: Inbound, account: str, line: bytes) -> None:
        try:
            hello = read_line(line, _hello)
            if not 0 <= hello.capacity <= limits.CAPACITY:
                code = "too_large" if hello.capacity > 0 else "malformed"
                raise LineError(code, f"capacity goes from 0 to {limits.CAPACITY:,}")
        except LineError as fault:
            self._send_error(inbound, Error(fault.code, str(fault)))
            return
        if self._hosts_lobby or inbound.delivery.key != names.LOBBY:
            version = "".join(filter(str.isprintable, (hello.version or "")[: limits.VERSION_CHARACTERS]))
            self._batch.hellos[account] = Hello(hello.capacity, version or None)
        if self._runs.lease_of(account):
            # Only our own runner says hello for such an account: it is back from a failure of ours.
            self._batch.reconnected += self._welcome(account)
        else:
            self._hellos.ask(account)

    def _welcome(self, account: str) -> list[tuple[HeldGame, int]]:
        if self._hosts_lobby:
            self._batch.lines[account].append(encode(Welcome(account, PROTOCOL)))
        games = self._games.by_account.get(account, {}).values()
        seats = [(held, held.accounts.index(account)) for held in games]
        self._batch.to_resend.update(dict.fromkeys(seats))
        return [(held, seat) for held, seat in seats if held.stream.turns[seat]]

    def _on_service_command(self, inbound: Inbound, command: ServiceCommand) -> None:
        batch = self._batch
        if isinstance(command, Marker):
            batch.takes_over |= command.token == self._clocks.token and not self._clocks.running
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
        elif isinstance(command, TimeOut) and self._clocks.is_timeout_valid(command, held):
            late = held.open_seats()
            limit_ms = held.stream.limits_ms[late[0]]
            held.stream.expired_at = held.prompted_at + limit_ms
            self._recorder.finish(
                batch, held, time_out(late), prompted_at=held.prompted_at, limit_ms=limit_ms
            )
            metrics.TIMEOUTS.inc()
            _log.info("timeout", game=command.game, seats=late)
