"""Writing to the log: all or nothing, and only for the partition's present writer.

A writer may freeze, be replaced, and wake. So each change of writer raises the partition's epoch, and the
statement that writes also checks the epoch.

SQLAlchemy and Postgres's planner each cost as much as a small append. So this one statement bypasses
SQLAlchemy, and its plan is made once.
"""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.json import encode
from msgspec.structs import astuple
from sqlalchemy import Connection

from seabattle_protocol.entries import Entry

from .database import CHANNEL, Database, Sqlite, notify, sqlite_driver
from .leases import Fence, LeaseLostError
from .news import Topic
from .partitions import holds_games


class NewStream(NamedTuple):
    """A new stream, and for a game the accounts in its seats."""

    id: str
    account0: str | None = None
    account1: str | None = None


# One statement, so that it takes one round trip and holds its lock briefly. Each part depends on the epoch.
# Columns go as text, since asyncpg takes longer over each item of a list than Postgres takes to read it.
_EVENTS = """
    WITH head AS (
        UPDATE partitions SET position = position + $3 WHERE partition = $1 AND epoch = $2
        RETURNING partition, position - $3 AS base
    ), added AS (
        INSERT INTO events (partition, position, stream, seq, type, version, body)
        SELECT partition, base + n, stream, seq, type, version, body
        FROM head, unnest(
            string_to_array($4, chr(10)), $5::text::int[], string_to_array($6, chr(10)),
            $7::text::smallint[], string_to_array($8, chr(10))
        ) WITH ORDINALITY AS given (stream, seq, type, version, body, n)
    )
"""
_APPEND = _EVENTS + "SELECT base FROM head"
_APPEND_WITH_STREAMS = f"""
    {_EVENTS}, opened AS (
        INSERT INTO streams (id, partition, open, account0, account1)
        SELECT id, partition, id <> ALL ($12::text[]), account0, account1
        FROM head, unnest($9::text[], $10::text[], $11::text[]) AS given (id, account0, account1)
    ), closed AS (
        UPDATE streams SET open = false FROM head WHERE id = ANY ($12::text[])
    )
    SELECT base, pg_notify('{CHANNEL}', $13) FROM head
"""
_ADVANCE = (
    "UPDATE partitions SET position = position + ? WHERE partition = ? AND epoch = ? RETURNING position"
)
_OPEN = "INSERT INTO streams (partition, open, id, account0, account1) VALUES (?, 1, ?, ?, ?)"
_CLOSE = "UPDATE streams SET open = 0 WHERE id = ?"
_INSERT = """
    INSERT INTO events (partition, position, stream, seq, type, version, body)
    VALUES (?, ?, ?, ?, ?, ?, ?)
"""


def append(
    connection: Connection, fence: Fence, entries: Sequence[Entry], opened: Sequence[NewStream] = ()
) -> None:
    """Append entries as part of a transaction.

    A receipt closes its stream. A seq that is taken raises StoreError.
    """
    if connection.dialect.name == "sqlite":
        _check(fence, _append_to_sqlite(sqlite_driver(connection), fence, entries, opened))
        notify(connection, _topic_of(fence, entries))
    else:
        _check(fence, connection.exec_driver_sql(*_statement(fence, entries, opened)).scalar())


async def commit(
    database: Database, fence: Fence, entries: Sequence[Entry], opened: Sequence[NewStream] = ()
) -> None:
    """Append entries as a transaction of its own."""
    if database.driver:
        _check(fence, await database.driver(*_statement(fence, entries, opened)))
    elif isinstance(database, Sqlite):
        await database.drive(lambda driver: _check(fence, _append_to_sqlite(driver, fence, entries, opened)))
        database.news.announce(_topic_of(fence, entries))
    else:
        await database.write(append, fence, entries, opened)


def _check(fence: Fence, position: int | None) -> None:
    if position is None:
        raise LeaseLostError(f"partition {fence.partition} has a later writer than epoch {fence.epoch}")


def _closed(entries: Sequence[Entry]) -> list[str]:
    return [entry.stream for entry in entries if entry.type == "receipt"]


def _topic_of(fence: Fence, entries: Sequence[Entry]) -> Topic:
    """Say who waits for these entries: the director for a game's end, and its hosts for a tournament's."""
    if not _closed(entries):
        return "any"
    return "director" if holds_games(fence.partition) else "jobs"


def _numbers(column: Sequence[int]) -> str:
    return f"{{{encode(column)[1:-1].decode()}}}"


def _statement(
    fence: Fence, entries: Sequence[Entry], opened: Sequence[NewStream]
) -> tuple[str, tuple[Any, ...]]:
    ids, seqs, types, bodies, versions = zip(*map(astuple, entries), strict=True) if entries else ((),) * 5
    columns = (
        "\n".join(ids),
        _numbers(seqs),
        "\n".join(types),
        _numbers(versions),
        b"\n".join(bodies).decode(),
    )
    values = (*fence, len(entries), *columns)
    if not opened and "receipt" not in types and holds_games(fence.partition):
        return _APPEND, values
    return _APPEND_WITH_STREAMS, (
        *values,
        *(zip(*opened, strict=True) if opened else ((),) * 3),
        _closed(entries),
        _topic_of(fence, entries),
    )


def _append_to_sqlite(
    driver: sqlite3.Connection, fence: Fence, entries: Sequence[Entry], opened: Sequence[NewStream]
) -> int | None:
    partition, advanced = fence.partition, driver.execute(_ADVANCE, (len(entries), *fence)).fetchall()
    if not advanced:
        return None
    head: int = advanced[0][0]
    rows = [
        (partition, at, entry.stream, entry.seq, entry.type, entry.version, entry.body.decode())
        for at, entry in enumerate(entries, head - len(entries) + 1)
    ]
    driver.executemany(_INSERT, rows)
    if opened:
        driver.executemany(_OPEN, [(partition, *stream) for stream in opened])
    if closed := _closed(entries):
        driver.executemany(_CLOSE, zip(closed))
    return head
