"""Turns the engine's decisions into entries for the log and lines for the bots."""

from collections.abc import Sequence
from typing import Any

import structlog

from seabattle_engine import CommandRejected, Event, GameFinished
from seabattle_engine.placing import ending_after
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.messages import CreateGame
from seabattle_protocol.signing import Signer
from seabattle_store.append import NewStream

from . import metrics
from .batch import Batch
from .games import Failure, GameCache, HeldGame

_log = structlog.get_logger()


class Recorder:
    def __init__(self, games: GameCache, signer: Signer) -> None:
        self._games = games
        self._signer = signer

    def begin(self, batch: Batch, command: CreateGame) -> None:
        held = HeldGame(GameStream(command.game, command.setup), command.accounts, self._games.kinds)
        given = {"versions": command.versions, "rated_as": command.rated_as}
        extra: dict[str, Any] = {field: pair for field, pair in given.items() if any(pair or ())}
        extra |= {} if command.rated else {"rated": False}
        batch.entries.append(held.stream.append(command.setup, batch.at, **extra))
        batch.opened.append(NewStream(command.game, *command.accounts))
        self._games.add(held)
        self._prompt(batch, held)

    def answer(
        self, batch: Batch, held: HeldGame, seat: int, events: Sequence[Event], elapsed_ms: int
    ) -> None:
        """Record a seat's own event, and the game's end if that follows from it."""
        elapsed_ms = elapsed_ms and max(0, min(elapsed_ms, held.stream.limits_ms[seat]))
        batch.entries.append(held.stream.append_answer(events[0], batch.at, elapsed_ms))
        rejected, last = type(events[0]) is CommandRejected, events[-1]
        batch.moves += not rejected
        if type(last) is not GameFinished:
            if not (held.failures and self._settle(batch, held)):
                self._prompt(batch, held)
        elif rejected:
            self.fail(batch, held, seat, Failure(last.reason))
        else:
            self.finish(batch, held, last)

    def time_out(self, batch: Batch, held: HeldGame, seat: int, prompted_at: int) -> None:
        limit_ms = held.stream.limits_ms[seat]
        held.stream.expired_at = prompted_at + limit_ms
        _log.info("timeout", game=held.stream.id, seats=[seat])
        self.fail(batch, held, seat, Failure("timeout", {"prompted_at": prompted_at, "limit_ms": limit_ms}))

    def fail(self, batch: Batch, held: HeldGame, seat: int, failure: Failure) -> None:
        held.failures.setdefault(seat, failure)
        self._settle(batch, held)

    def _settle(self, batch: Batch, held: HeldGame) -> bool:
        """End a game in which a seat has failed. False while the other's fleet is awaited."""
        ending = ending_after(
            held.stream.game, {seat: failed.reason for seat, failed in held.failures.items()}
        )
        if ending:
            details: dict[str, Any] = next(
                dict(failed.details) for failed in held.failures.values() if failed.reason == ending.reason
            )
            if ending.winner is None:
                failures = (held.failures[seat] for seat in (0, 1))
                details["causes"] = [{"reason": failed.reason, **failed.details} for failed in failures]
            metrics.TIMEOUTS.inc(ending.reason == "timeout")
            self.finish(batch, held, ending, **details)
        return ending is not None

    def finish(self, batch: Batch, held: HeldGame, ending: GameFinished, **extra: Any) -> None:
        stream = held.stream
        batch.entries.append(stream.append(ending, batch.at, moves=stream.moves, **extra))
        stream.receipt = self._signer.receipt("game", stream.id, stream.hash)
        batch.entries.append(Entry(stream.id, stream.seq + 1, "receipt", stream.receipt))
        self._games.finish(held)
        for seat, account in enumerate(held.accounts):
            batch.lines[account].append(stream.game_over(seat))
        _log.info("game_finished", game=stream.id, reason=ending.reason)

    def _prompt(self, batch: Batch, held: HeldGame) -> None:
        for seat, line in held.stream.open_prompts():
            batch.lines[held.accounts[seat]].append(line)
            batch.prompted.append((held, seat))
        for seat in held.guests:
            if not held.is_awaited(seat):
                batch.lines[held.accounts[seat]].append(held.stream.update(seat))
