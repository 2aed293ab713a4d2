"""Turns the engine's decisions into entries for the log and lines for the bots."""

from collections.abc import Sequence
from typing import Any

import structlog

from seabattle_engine import CommandRejected, Event, GameFinished
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.messages import CreateGame
from seabattle_protocol.signing import Signer
from seabattle_store.append import NewStream

from .batch import Batch
from .games import GameCache, HeldGame

_log = structlog.get_logger()


class Recorder:
    def __init__(self, games: GameCache, signer: Signer) -> None:
        self._games = games
        self._signer = signer

    def begin(self, batch: Batch, command: CreateGame) -> None:
        held = HeldGame(GameStream(command.game, command.setup), command.accounts)
        versions = {"versions": command.versions} if any(command.versions) else {}
        batch.entries.append(held.stream.append(command.setup, batch.at, **versions))
        batch.opened.append(NewStream(command.game, *command.accounts))
        self._games.add(held)
        self._prompt(batch, held)

    def answer(self, batch: Batch, held: HeldGame, events: Sequence[Event], elapsed_ms: int) -> None:
        """A seat's own event, and the game's end if that follows from it."""
        batch.entries.append(held.stream.append(events[0], batch.at, elapsed_ms=elapsed_ms))
        batch.moves += not isinstance(events[0], CommandRejected)
        if isinstance(events[-1], GameFinished):
            self.finish(batch, held, events[-1])
        else:
            self._prompt(batch, held)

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
