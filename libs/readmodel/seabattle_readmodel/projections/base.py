"""What a projection must do. Most need only finished games, and subclass `FromFinishedGames`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import ClassVar, Generic, NamedTuple, TypeVar

import structlog
from sqlalchemy import Connection, Table

from seabattle_engine import Event, GameFinished, GameStarted
from seabattle_protocol.codec import GAME_EVENTS, EventError
from seabattle_protocol.entries import Entry
from seabattle_store import log
from seabattle_store.database import Database
from seabattle_store.partitions import holds_games

Changes = TypeVar("Changes")
# The starts and ends of games that one step takes in. It bounds the step's memory and its transaction.
MILESTONES_A_STEP = 400
_log = structlog.get_logger()


class Projection(ABC, Generic[Changes]):
    name: ClassVar[str]  # Its positions are stored under this, so it never changes.
    tables: ClassVar[tuple[Table, ...]]  # Its own. `db rebuild` empties them.

    def follows(self, partition: int) -> bool:
        return holds_games(partition)

    def is_resting(self) -> bool:
        """Say whether to be left out of a service's next step. A command waits for it all the same."""
        return False

    @abstractmethod
    async def read(self, database: Database, partition: int, after: int, upto: int) -> tuple[Changes, int]:
        """Give what the log changes between two positions, and the position reached, which may fall short."""

    @abstractmethod
    def save(self, connection: Connection, changes: Changes) -> None:
        """Store the changes. It commits with the position, so each change is saved exactly once."""


class FinishedGame(NamedTuple):
    """A game that has ended, decoded.

    `events` has every event, secrets and all, with its entry. `read_stamp` gives an entry's times.
    """

    id: str
    setup: GameStarted
    ending: GameFinished
    events: list[tuple[Entry, Event]]


class FromFinishedGames(Projection[Changes]):
    @abstractmethod
    def changes_of(self, games: Iterable[FinishedGame]) -> Changes:
        """Work out what the games change, with no I/O.

        Games come once each, aborted ones too, in no fixed order. There may be none.
        """

    async def read(self, database: Database, partition: int, after: int, upto: int) -> tuple[Changes, int]:
        milestones, reached = await database.read(log.milestones, partition, after, upto, MILESTONES_A_STEP)
        finished = [entry.stream for entry in milestones if entry.type == "game_finished"]
        histories = await database.read(log.histories, finished) if finished else {}
        # Decoded one at a time, so that each is used while it is in the processor's cache.
        return self.changes_of(filter(None, map(self._decoded, histories.values()))), reached

    def _decoded(self, history: list[Entry]) -> FinishedGame | None:
        with skipping_unreadable(self):
            setup, events = GAME_EVENTS.expect(history[0], GameStarted), GAME_EVENTS.decode_all(history)
            return FinishedGame(
                history[0].stream, setup, GAME_EVENTS.expect(events[-1][0], GameFinished), events
            )
        return None


@contextmanager
def skipping_unreadable(projection: Projection[Changes]) -> Iterator[None]:
    """Skip a corrupt stream, so that it does not hold up the rest."""
    try:
        yield
    except EventError as error:
        _log.warning("stream_skipped", projection=projection.name, stream=error.stream, cause=str(error))
