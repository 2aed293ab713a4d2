"""The games that a partition holds in memory."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from typing import NamedTuple

import structlog

from seabattle_accounts import connections, kinds
from seabattle_engine import Reason
from seabattle_engine.placing import has_struck_out
from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_store import log
from seabattle_store.database import Database

_KEPT = 20_000
_FINISHED_KEPT = 128
_LOADED_AT_ONCE = 200
_log = structlog.get_logger()


class Routes:
    """Remembers which gateway each account plays through.

    The lobby stores a change before it relays the account's lines, so those are the cue to read again.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, str | None] = {}

    def get(self, account: str) -> str | None:
        return self._known.get(account)

    async def load_missing(self, accounts: Collection[str]) -> None:
        if missing := [account for account in accounts if account not in self._known]:
            await self._load(missing)

    async def reload(self, accounts: Collection[str]) -> bool:
        """Read the accounts' routes again, and say whether any of them has left a gateway."""
        before = {account: self._known[account] for account in accounts if account in self._known}
        if before:
            await self._load(list(before))
        return any(process not in (None, self._known[account]) for account, process in before.items())

    async def _load(self, accounts: list[str]) -> None:
        found = await self._database.read(connections.routes_of, accounts)
        self._known |= {account: found[account].process if account in found else None for account in accounts}

    def trim(self, playing: Container[str]) -> None:
        if len(self._known) > _KEPT:
            self._known = {account: process for account, process in self._known.items() if account in playing}


class AccountKinds:
    """Remembers accounts' kinds.

    An account's kind never changes, so each is read once. It must be loaded since the last `trim`.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, str] = {}

    async def load_missing(self, accounts: Collection[str]) -> None:
        if missing := [account for account in accounts if account not in self._known]:
            self._known |= dict.fromkeys(missing, kinds.REGISTERED) | await self._database.read(
                kinds.kinds_of, missing
            )

    def trim(self) -> None:
        if len(self._known) > _KEPT:
            self._known.clear()

    def is_hosted(self, account: str) -> bool:
        return self._known[account] == kinds.RUN

    def is_guest(self, account: str) -> bool:
        return self._known[account] == kinds.GUEST


class Failure(NamedTuple):
    """How a seat has lost, other than by play. `details` go into the game's last event."""

    reason: Reason
    details: Mapping[str, int | str] = {}


class HeldGame:
    __slots__ = (
        "accounts",
        "failures",
        "gateways",
        "guests",
        "hosted",
        "not_before",
        "overdue",
        "prompted_at",
        "started",
        "stream",
    )

    def __init__(self, stream: GameStream, accounts: tuple[str, str], kinds: AccountKinds) -> None:
        self.stream = stream
        self.accounts = accounts
        self.hosted = kinds.is_hosted(accounts[0]), kinds.is_hosted(accounts[1])
        self.guests = [seat for seat in (0, 1) if kinds.is_guest(accounts[seat])]
        self.gateways: list[str | None] = [None, None]  # The one that must vouch for each seat's timeout.
        self.started: list[float | None] = [None, None]  # When each seat's clock started, if it runs.
        self.not_before = [0.0, 0.0]  # Until then its bot may still be reconnecting.
        self.overdue = [0, 0]  # The turn for which an answer with priority would now be too late.
        self.prompted_at = [0, 0]  # The same start, in Unix milliseconds.
        # A failure in placing waits here for the other side. Only strikes are in the log, so after a
        # recovery a seat that failed in another way is simply asked again.
        self.failures = {
            seat: Failure("illegal_commands") for seat in (0, 1) if has_struck_out(stream.game, seat)
        }

    def is_awaited(self, seat: int) -> bool:
        return bool(self.stream.turns[seat]) and seat not in self.failures and not self.stream.game.outcome


class GameCache:
    """Every open game of one partition, and the latest finished ones, whose repeats need no query."""

    def __init__(self, database: Database, partition: int) -> None:
        self.kinds = AccountKinds(database)
        self.routes = Routes(database)
        self.timed = 0  # The open games in which the referee keeps a clock.
        self.open: dict[str, HeldGame] = {}
        self.by_account: defaultdict[str, dict[str, HeldGame]] = defaultdict(dict)
        self._finished: dict[str, HeldGame] = {}
        self._unreadable: set[str] = set()  # Corrupt games, set aside so that the others go on.
        self._database = database
        self._partition = partition

    def get(self, game: str) -> HeldGame | None:
        return self.open.get(game) or self._finished.get(game)

    def add(self, held: HeldGame) -> None:
        self.open[held.stream.id] = held
        self.timed += not all(held.hosted)
        for account in held.accounts:
            self.by_account[account][held.stream.id] = held

    def finish(self, held: HeldGame) -> None:
        game = held.stream.id
        self._finished[game] = self.open.pop(game)
        self.timed -= not all(held.hosted)
        for account in held.accounts:
            del self.by_account[account][game]
            if not self.by_account[account]:
                del self.by_account[account]

    def count_of(self, account: str) -> int:
        return len(self.by_account.get(account, ()))

    def trim(self) -> None:
        self.kinds.trim()
        self.routes.trim(self.by_account)
        for game in list(self._finished)[:-_FINISHED_KEPT]:
            del self._finished[game]

    async def load_open(self) -> None:
        await self.load(await self._database.read(log.open_streams, self._partition))

    async def find(self, games: Collection[str]) -> dict[str, log.Stream]:
        return await self._database.read(log.find, games)

    def is_ours(self, row: log.Stream) -> bool:
        return row.partition == self._partition and row.id not in self._unreadable

    async def load(self, wanted: Iterable[log.Stream]) -> None:
        rows = [row for row in wanted if self.is_ours(row)]
        await self.kinds.load_missing(
            {account or "" for row in rows for account in (row.account0, row.account1)}
        )
        for start in range(0, len(rows), _LOADED_AT_ONCE):
            part = rows[start : start + _LOADED_AT_ONCE]
            histories = await self._database.read(log.histories, [row.id for row in part], skip_damaged=True)
            for row in part:
                if row.id in histories:
                    self._replay(row, histories[row.id])
                else:
                    self._unreadable.add(row.id)

    def _replay(self, row: log.Stream, history: list[Entry]) -> None:
        try:
            held = HeldGame(
                GameStream.replayed(history), (row.account0 or "", row.account1 or ""), self.kinds
            )
        except EventError as error:
            _log.warning("stream_left", game=row.id, cause=str(error))
            self._unreadable.add(row.id)
            return
        self.add(held)
        if held.stream.game.outcome:
            self.finish(held)
