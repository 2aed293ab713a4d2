"""The games that a partition holds in memory."""

from collections import defaultdict
from collections.abc import Collection

import structlog

from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_store import log
from seabattle_store.database import Database

_FINISHED_KEPT = 128
_LOADED_AT_ONCE = 200
_log = structlog.get_logger()


class HeldGame:
    __slots__ = ("accounts", "late_since", "prompted_at", "started", "stream")

    def __init__(self, stream: GameStream, accounts: tuple[str, str]) -> None:
        self.stream = stream
        self.accounts = accounts
        self.started: list[float | None] = [None, None]  # When each seat's clock started, if it runs.
        self.prompted_at = 0  # The latest such start, in Unix milliseconds.
        self.late_since: float | None = None

    def open_seats(self) -> list[int]:
        return [] if self.stream.game.outcome else [seat for seat in (0, 1) if self.stream.turns[seat]]


class GameCache:
    """Every open game of one partition, and the latest finished ones, whose repeats need no query."""

    def __init__(self, database: Database, partition: int) -> None:
        self.open: dict[str, HeldGame] = {}
        self.by_account: defaultdict[str, dict[str, HeldGame]] = defaultdict(dict)
        self._finished: dict[str, HeldGame] = {}
        self._unreadable: set[str] = set()  # These wait for a later release.
        self._database = database
        self._partition = partition

    def get(self, game: str) -> HeldGame | None:
        return self.open.get(game) or self._finished.get(game)

    def add(self, held: HeldGame) -> None:
        self.open[held.stream.id] = held
        for account in held.accounts:
            self.by_account[account][held.stream.id] = held

    def finish(self, held: HeldGame) -> None:
        game = held.stream.id
        self._finished[game] = self.open.pop(game)
        for account in held.accounts:
            del self.by_account[account][game]
            if not self.by_account[account]:
                del self.by_account[account]

    def trim(self) -> None:
        for game in list(self._finished)[:-_FINISHED_KEPT]:
            del self._finished[game]

    async def load_open(self) -> None:
        await self._load(await self._database.read(log.open_streams, self._partition))

    async def load_missing(self, games: Collection[str]) -> dict[str, log.Stream]:
        """Load those that are ours, and return those that exist but that we do not hold."""
        found = await self._database.read(log.find, games)
        await self._load([row for row in found.values() if row.partition == self._partition])
        return {game: row for game, row in found.items() if not self.get(game)}

    async def _load(self, rows: list[log.Stream]) -> None:
        rows = [row for row in rows if row.id not in self._unreadable]
        for start in range(0, len(rows), _LOADED_AT_ONCE):
            part = rows[start : start + _LOADED_AT_ONCE]
            histories = await self._database.read(log.histories, [row.id for row in part])
            for row in part:
                self._replay(row, histories[row.id])

    def _replay(self, row: log.Stream, history: list[Entry]) -> None:
        try:
            held = HeldGame(GameStream.replayed(history), (row.account0 or "", row.account1 or ""))
        except EventError as error:
            _log.warning("stream_left", game=row.id, cause=str(error))
            self._unreadable.add(row.id)
            return
        self.add(held)
        if held.stream.game.outcome:
            self.finish(held)
