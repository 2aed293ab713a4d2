"""Opens sessions on the primary, directly or through a pooler that keeps them whole."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any

import asyncpg
from sqlalchemy.exc import SQLAlchemyError

from seabattle_errors import CommandError, InputError

from .database import StoreError, cause_of
from .leases import SESSION_LOCK
from .postgres_url import FORM, OUR_NAME, DatabaseUrl, Host

FAILURES = (
    SQLAlchemyError,
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
_HEAD_START_SECONDS = 0.25
_LOOKS_AT_A_POOLER = 5
# Not in the start-up message, in which PgBouncer refuses them.
_SET_UP = """
    SELECT pg_is_in_recovery(), count(set_config(name, value, false)),
        CASE WHEN $3 THEN pg_advisory_lock_shared($4, 0) END
    FROM unnest($1::text[], $2::text[]) AS setting(name, value)
"""
# We never cancel a statement, but hang up. With this Postgres then stops it, unless it is committing.
_WATCH_CLIENT = "SET client_connection_check_interval = 1000"


class PoolerError(CommandError):
    """A connection pooler is in a mode that we cannot use. Waiting will not help."""


class Sessions:
    def __init__(self, url: str) -> None:
        self._url = DatabaseUrl(url)
        self._hosts = list(self._url.hosts)  # The one that was last the primary comes first.
        self._checked: set[Host] = set()

    @property
    def latest_address(self) -> str:
        return self._hosts[0].address

    async def open(self, settings: Mapping[str, str]) -> Any:
        """Connect to the first host that will do.

        A host that does not answer soon is not waited for before the next is tried.
        """
        waiting, tries, failures = list(self._hosts), dict[asyncio.Task[Any], Host](), list[str]()
        try:
            while waiting or tries:
                if waiting:
                    tries[asyncio.create_task(self._open_at(waiting[0], settings))] = waiting[0]
                    del waiting[0]
                seconds = _HEAD_START_SECONDS if waiting else None
                for ended in (await asyncio.wait(tries, timeout=seconds, return_when="FIRST_COMPLETED"))[0]:
                    host = tries.pop(ended)
                    if isinstance(failure := ended.exception(), FAILURES):
                        failures.append(f"{host.address}: {cause_of(failure)}")
                    else:
                        self._hosts = [host, *(other for other in self._hosts if other != host)]
                        return ended.result()
        finally:
            for spare in tries:
                spare.cancel()
                spare.add_done_callback(_discard)
        raise StoreError(f"cannot use Postgres at {'; at '.join(sorted(failures))}")

    async def _open_at(self, host: Host, settings: Mapping[str, str]) -> Any:
        connection = await self._connect(host)
        try:
            async with asyncio.timeout(self._url.connect_seconds):
                # Under another name, a lock marks the session as one that `evict_frozen` may end.
                is_renamed = self._url.application_name != OUR_NAME
                if host not in self._checked:
                    await self._check_pooler(host, connection)
                is_standby = await connection.fetchval(
                    _SET_UP, [*settings], [*settings.values()], is_renamed, SESSION_LOCK
                )
                with suppress(asyncpg.InvalidParameterValueError):  # Postgres on Windows cannot.
                    await connection.execute(_WATCH_CLIENT)
            if is_standby and len(self._hosts) > 1:
                raise OSError("it is a standby")
        except BaseException:
            connection.terminate()
            raise
        return connection

    async def _connect(self, host: Host) -> Any:
        url, name = self._url, {"application_name": self._url.application_name}
        try:
            connection = await asyncpg.connect(
                host.url, timeout=url.connect_seconds, server_settings=name, **url.arguments
            )
        except FAILURES:
            raise
        except (ValueError, LookupError, OverflowError):  # The driver's own reading of the URL.
            raise InputError(FORM) from None
        try:
            url.set_up(connection._transport.get_extra_info("socket"))  # asyncpg offers no other way to it.
        except BaseException:
            connection.terminate()
            raise
        return connection

    async def _check_pooler(self, host: Host, connection: Any) -> None:
        """Refuse a pooler that changes a session's backend.

        Our sessions have settings, prepared statements and LISTEN, so each must stay on one backend.

        A pooler gives itself away by a process id of its own making. Only then do we look closer.
        """
        if await _backend_of(connection) != connection.get_server_pid():
            other, seen = await self._connect(host), set()
            try:
                for _ in range(_LOOKS_AT_A_POOLER):
                    seen.add((await _backend_of(connection), await _backend_of(other)))
            finally:
                other.terminate()
            if len(seen) > 1 or len(set(seen.pop())) == 1:
                raise PoolerError(
                    f"the pooler at {host.address} shares Postgres's sessions between clients, and we need "
                    "our own; set pool_mode = session, or use the database's direct address"
                )
        self._checked.add(host)


async def _backend_of(connection: Any) -> int:
    """Give the id of the backend that answers.

    COPY is sent as a plain query, since a prepared one can fail in just the case that we look for.
    """
    await connection.copy_from_query("SELECT pg_backend_pid()", output=(written := BytesIO()))
    return int(written.getvalue())


def _discard(spare: asyncio.Task[Any]) -> None:
    if not spare.cancelled() and not spare.exception():
        spare.result().terminate()
