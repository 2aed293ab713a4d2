"""Turns the engine's decisions into entries for the log and lines for the bots."""

from collections.abc import Sequence
from typing import Any

import structlog

from seabattle_engine import CommandRejected, Event, GameFinished
from seabattle_protocol.entries import Entry
from seabattle_protocol.messages import CreateGame
from seabattle_protocol.signing import Signer
from seabattle_protocol.table import Table
from seabattle_store.appending import Opening

from .batch import Batch
from .games import GameCache, HostedGame

_log = structlog.get_logger()


class Recorder:
    def __init__(self, games: GameCache, signer: Signer) -> None:
        self._games = games
        self._signer = signer

    def begin(self, batch: Batch, order: CreateGame) -> None:
        hosted = HostedGame(Table(order.game, order.setup), order.accounts)
        versions = {"versions": order.versions} if any(order.versions) else {}
        batch.entries.append(hosted.table.write(order.setup, batch.at, **versions))
        batch.opened.append(Opening(order.game, *order.accounts))
        self._games.add(hosted)
        self._prompt(batch, hosted)

    def answer(self, batch: Batch, hosted: HostedGame, events: Sequence[Event], elapsed_ms: int) -> None:
        """A seat's own event, and the game's end if that follows from it."""
        batch.entries.append(hosted.table.write(events[0], batch.at, elapsed_ms=elapsed_ms))
        batch.moves += not isinstance(events[0], CommandRejected)
        if isinstance(events[-1], GameFinished):
            self.finish(batch, hosted, events[-1])
        else:
            self._prompt(batch, hosted)

    def finish(self, batch: Batch, hosted: HostedGame, ending: GameFinished, **extra: Any) -> None:
        table = hosted.table
        batch.entries.append(table.write(ending, batch.at, moves=table.moves, **extra))
        table.receipt = self._signer.receipt("game", table.id, table.hash)
        batch.entries.append(Entry(table.id, table.seq + 1, "receipt", table.receipt))
        self._games.finish(hosted)
        for seat, account in enumerate(hosted.accounts):
            batch.lines[account].append(table.game_over(seat))
        _log.info("game_finished", game=table.id, reason=ending.reason)

    def _prompt(self, batch: Batch, hosted: HostedGame) -> None:
        for seat, line in hosted.table.open_prompts():
            batch.lines[hosted.accounts[seat]].append(line)
            batch.prompted.append((hosted, seat))
