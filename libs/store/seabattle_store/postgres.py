"""The database on a Postgres server."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from asyncpg import LockNotAvailableError
from sqlalchemy import Connection, Table, event, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.util import greenlet_spawn

from seabattle_errors import SeabattleError
from seabattle_service.tasks import is_set_within

from .database import CHANNEL, Database, P, StoreError, T, Work, cause_of, gather_topics
from .news import TOPICS
from .postgres_sessions import FAILURES, Sessions
from .tables import archives, bot_logs, events, games, streams, tournaments

_SETTINGS = {
    # A frozen client's open transaction would otherwise block its successor.
    "idle_in_transaction_session_timeout": "5000",
    "jit": "off",
}
# Planning an append costs as much as a small one. It goes by key, whatever the tables' sizes.
_PLANNED_ONCE = {"plan_cache_mode": "force_generic_plan", "enable_seqscan": "off"}
# All who come later queue behind one that waits for a whole table. Autovacuum gives way after a second.
_WAITING_BRIEFLY, _TRIES_FOR_A_LOCK = {"lock_timeout": "1500"}, 10
_DISK_FULL = "53100"
# A transaction has an id once it has changed something.
_NOTIFY = text(f"SELECT pg_notify('{CHANNEL}', :topics) WHERE txid_current_if_assigned() IS NOT NULL")
_PING_SECONDS, _DEAF_SECONDS = 1, 0.2


def _code_of(error: BaseException) -> str | None:
    return getattr(getattr(error, "orig", error), "sqlstate", None)


def _hang_up(connection: Any, *_: object) -> None:
    """End a call that we gave up on before the driver can ask Postgres to cancel it.

    A commit that is cancelled as it waits for the standby becomes visible, though a failover would lose it.
    """
    connection.driver_connection.terminate()


async def _rewrite(connection: Any, table: Table) -> None:
    for _ in range(_TRIES_FOR_A_LOCK):
        with suppress(LockNotAvailableError):
            await connection.execute(f"VACUUM (FULL, ANALYZE) {table.name}")
            return
        await asyncio.sleep(1.5)
    raise StoreError(f"cannot rewrite {table.name}: another program, such as a backup, keeps reading it")


class Postgres(Database):
    def __init__(self, url: str, timeout: float | None = 20) -> None:
        """`timeout` is the seconds after which a call counts as failed."""
        super().__init__()
        self._sessions = Sessions(url)
        self._timeout = timeout
        self._transactions = self._engine()
        self._statements = self._engine(isolation_level="AUTOCOMMIT", pool_reset_on_return=None)
        self._idle: list[Any] = []  # The driver's own connections.
        self.driver = self._drive

    def _engine(self, **options: Any) -> AsyncEngine:
        engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=partial(self._sessions.open, _SETTINGS),
            hide_parameters=True,
            pool_size=6,
            max_overflow=2,
            **options,
        )
        event.listen(engine.sync_engine, "invalidate", _hang_up)
        return engine

    async def write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def transaction(connection: Connection) -> T:
            topics, result = gather_topics(connection), work(connection, *args, **kwargs)
            connection.execute(_NOTIFY, {"topics": " ".join(topics)})
            return result

        return await self._run(self._transactions, transaction)

    async def read(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self._statements, work, *args, **kwargs)

    write_autocommit = read

    async def _drive(self, statement: str, values: Sequence[Any]) -> Any:
        self.calls += 1
        with self._explained():
            self._idle = [connection for connection in self._idle if not connection.is_closed()]
            settings = _SETTINGS | _PLANNED_ONCE
            connection = self._idle.pop() if self._idle else await self._sessions.open(settings)
            try:
                value = await connection.fetchval(statement, *values, timeout=self._timeout)
            except BaseException:
                connection.terminate()  # At once, for the reason of `_hang_up`.
                raise
        self._idle.append(connection)
        return value

    async def _run(self, engine: AsyncEngine, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def call() -> T:
            with engine.sync_engine.begin() as connection:
                return work(connection, *args, **kwargs)

        self.calls += 1
        with self._explained():
            # One greenlet for the whole call. The async engine takes five, and a task to close.
            async with asyncio.timeout(self._timeout):
                return await greenlet_spawn(call)

    async def release_room(self) -> None:
        """Postgres only uses them again, once its autovacuum has passed."""

    async def rewrite(self, tables: Collection[Table]) -> None:
        # Of its own, since this may outlast the timeout.
        connection = await self._sessions.open(_SETTINGS | _WAITING_BRIEFLY)
        try:
            with self._explained():
                for table in tables:
                    await _rewrite(connection, table)
        finally:
            connection.terminate()

    async def shrink(self) -> None:
        """The other tables are small, or are only added to."""
        await self.rewrite((events, streams, games, tournaments, archives, bot_logs))

    async def _watch(self) -> None:
        """Listen for notices. While that cannot be done, every loop polls."""
        while True:
            with suppress(SeabattleError, *FAILURES):
                await self._listen()
            self.news.announce(*TOPICS)
            await asyncio.sleep(_DEAF_SECONDS)

    async def _listen(self) -> None:
        """Pass notices on, until their connection closes or falls silent."""
        connection, closed = await self._sessions.open(_SETTINGS), asyncio.Event()
        try:
            connection.add_termination_listener(lambda _: closed.set())
            async with asyncio.timeout(self._timeout):
                await connection.add_listener(
                    CHANNEL, lambda *notice: self.news.announce(*notice[-1].split())
                )
            self.news.announce(*TOPICS)  # For what was written until now.
            while not await is_set_within(closed, _PING_SECONDS):
                await connection.execute("SELECT", timeout=_PING_SECONDS)
        finally:
            connection.terminate()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FAILURES as error:
            if _code_of(error) == _DISK_FULL:
                raise self._disk_full(f"Postgres at {self._sessions.latest_address}") from None
            raise StoreError(
                f"cannot use Postgres at {self._sessions.latest_address}: {cause_of(error)}"
            ) from None

    async def close(self) -> None:
        await self.news.close()
        while self._idle:
            self._idle.pop().terminate()
        for engine in (self._transactions, self._statements):
            await engine.dispose()
