"""The games that a partition holds in memory."""

from collections import defaultdict
from collections.abc import Collection

from seabattle_protocol.table import Table
from seabattle_store import log
from seabattle_store.database import Database

_FINISHED_KEPT = 128
_LOADED_AT_ONCE = 200


class HostedGame:
    __slots__ = ("accounts", "late_since", "prompted_at", "started", "table")

    def __init__(self, table: Table, accounts: tuple[str, str]) -> None:
        self.table = table
        self.accounts = accounts
        self.started: list[float | None] = [None, None]  # When each seat's clock started, if it runs.
        self.prompted_at = 0  # The latest such start, in Unix milliseconds.
        self.late_since: float | None = None

    def open_seats(self) -> list[int]:
        return [] if self.table.game.outcome else [seat for seat in (0, 1) if self.table.turns[seat]]


class GameCache:
    """Every open game of one partition, and the latest finished ones, whose repeats need no query."""

    def __init__(self, database: Database, partition: int) -> None:
        self.open: dict[str, HostedGame] = {}
        self.by_account: defaultdict[str, dict[str, HostedGame]] = defaultdict(dict)
        self._finished: dict[str, HostedGame] = {}
        self._database = database
        self._partition = partition

    def get(self, game: str) -> HostedGame | None:
        return self.open.get(game) or self._finished.get(game)

    def add(self, hosted: HostedGame) -> None:
        self.open[hosted.table.id] = hosted
        for account in hosted.accounts:
            self.by_account[account][hosted.table.id] = hosted

    def finish(self, hosted: HostedGame) -> None:
        game = hosted.table.id
        self._finished[game] = self.open.pop(game)
        for account in hosted.accounts:
            del self.by_account[account][game]
            if not self.by_account[account]:
                del self.by_account[account]

    def trim(self) -> None:
        for game in list(self._finished)[:-_FINISHED_KEPT]:
            del self._finished[game]

    async def load_open(self) -> None:
        await self._load(await self._database.read(log.open_streams, self._partition))

    async def load_missing(self, games: Collection[str]) -> dict[str, log.Stream]:
        """Load those that are ours, and return those of other partitions."""
        found = await self._database.read(log.find, games)
        await self._load([stream for stream in found.values() if stream.partition == self._partition])
        return {game: stream for game, stream in found.items() if stream.partition != self._partition}

    async def _load(self, streams: list[log.Stream]) -> None:
        for start in range(0, len(streams), _LOADED_AT_ONCE):
            part = streams[start : start + _LOADED_AT_ONCE]
            histories = await self._database.read(log.histories, [stream.id for stream in part])
            for stream in part:
                accounts = (stream.account0 or "", stream.account1 or "")
                hosted = HostedGame(Table.replayed(histories[stream.id]), accounts)
                self.add(hosted)
                if hosted.table.game.outcome:
                    self.finish(hosted)
