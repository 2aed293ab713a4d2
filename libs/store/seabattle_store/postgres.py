"""The database on a Postgres server."""

import asyncio
from functools import partial
from urllib.parse import urlsplit

import asyncpg
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from .database import Database, P, StoreError, T, Work, cause_of

_SETTINGS = {
    "application_name": "seabattle",
    # A frozen client's open transaction would otherwise block its successor.
    "idle_in_transaction_session_timeout": "5000",
    "jit": "off",
}
_FAILURES = (
    SQLAlchemyError,
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class Postgres(Database):
    def __init__(self, url: str, patience: float | None = 20) -> None:
        """`patience` is the seconds after which a call counts as failed."""
        super().__init__()
        try:
            parts = urlsplit(url)
            self.address = f"{parts.hostname or 'localhost'}:{parts.port or 5432}"
        except ValueError:
            parts = urlsplit("")
        if parts.scheme.partition("+")[0] not in ("postgresql", "postgres"):
            raise StoreError("a database's URL looks like postgresql://USER:PASSWORD@HOST:PORT/NAME")
        dsn = "postgresql:" + url.partition(":")[2]
        engine = partial(
            create_async_engine,
            "postgresql+asyncpg://",
            async_creator=partial(asyncpg.connect, dsn, timeout=5, server_settings=_SETTINGS),
            hide_parameters=True,
            pool_size=6,
            max_overflow=2,
        )
        self._patience = patience
        self._transactions = engine()
        self._statements = engine(isolation_level="AUTOCOMMIT", pool_reset_on_return=None)

    async def write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self._transactions, work, *args, **kwargs)

    async def read(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self._statements, work, *args, **kwargs)

    write_once = read

    async def _run(self, engine: AsyncEngine, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        self.calls += 1
        try:
            async with asyncio.timeout(self._patience), engine.begin() as connection:
                return await connection.run_sync(work, *args, **kwargs)
        except _FAILURES as error:
            raise StoreError(f"cannot use Postgres at {self.address}: {cause_of(error)}") from None

    async def close(self) -> None:
        await self._transactions.dispose()
        await self._statements.dispose()
