"""Writing to the log: all or nothing, and only for the partition's present writer."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, text, update

from seabattle_protocol.entries import Entry

from .database import CHANNEL
from .leases import Fence, LeaseLostError
from .tables import partitions, streams

# How to read a body. A change of form adds a version, since rows are never rewritten.
VERSION = 1


class Opening(NamedTuple):
    """A new stream, and for a game the accounts in its seats."""

    id: str
    account0: str | None = None
    account1: str | None = None


# One statement, so a writer that freezes never holds a lock. Each part depends on the epoch's check.
_APPEND = text(f"""
    WITH head AS (
        UPDATE partitions SET position = position + :count
        WHERE partition = :partition AND epoch = :epoch
        RETURNING partition, position - :count AS base
    ), added AS (
        INSERT INTO events (partition, position, stream, seq, type, version, body)
        SELECT partition, base + n, stream, seq, type, {VERSION}, body
        FROM head, unnest(
            CAST(:streams AS text[]), CAST(:seqs AS int[]), CAST(:types AS text[]),
            string_to_array(:bodies, chr(10))
        ) WITH ORDINALITY AS given (stream, seq, type, body, n)
    ), opened AS (
        INSERT INTO streams (id, partition, open, account0, account1)
        SELECT id, partition, id <> ALL (CAST(:closed AS text[])), account0, account1
        FROM head, unnest(CAST(:opened AS text[]), CAST(:seat0 AS text[]), CAST(:seat1 AS text[]))
            AS given (id, account0, account1)
    ), closed AS (
        UPDATE streams SET open = false FROM head WHERE id = ANY (CAST(:closed AS text[]))
    )
    SELECT base, CASE WHEN cardinality(CAST(:closed AS text[])) > 0 THEN pg_notify('{CHANNEL}', '') END FROM head
""")
_ADVANCE = (
    update(partitions)
    .where(partitions.c.partition == bindparam("number"), partitions.c.epoch == bindparam("held"))
    .values(position=partitions.c.position + bindparam("count"))
    .returning(partitions.c.position)
)
_INSERT = f"""
    INSERT INTO events (partition, position, stream, seq, type, version, body)
    VALUES (?, ?, ?, ?, ?, {VERSION}, ?)
"""


def append(
    connection: Connection, fence: Fence, entries: Sequence[Entry], opened: Sequence[Opening] = ()
) -> None:
    """A receipt closes its stream. A seq that is taken raises StoreError."""
    closed = [entry.stream for entry in entries if entry.type == "receipt"]
    write = _append_to_sqlite if connection.dialect.name == "sqlite" else _append_to_postgres
    if not write(connection, fence, entries, opened, closed):
        raise LeaseLostError(f"partition {fence.partition} has a later writer than epoch {fence.epoch}")


def _append_to_postgres(
    connection: Connection,
    fence: Fence,
    entries: Sequence[Entry],
    opened: Sequence[Opening],
    closed: list[str],
) -> bool:
    ids, seqs, types, bodies = zip(*entries, strict=True) if entries else ((),) * 4
    new, seat0, seat1 = zip(*opened, strict=True) if opened else ((),) * 3
    given = {
        "partition": fence.partition,
        "epoch": fence.epoch,
        "count": len(entries),
        "streams": ids,
        "seqs": seqs,
        "types": types,
        "bodies": b"\n".join(bodies).decode(),
        "opened": new,
        "seat0": seat0,
        "seat1": seat1,
        "closed": closed,
    }
    return connection.scalar(_APPEND, given) is not None


def _append_to_sqlite(
    connection: Connection,
    fence: Fence,
    entries: Sequence[Entry],
    opened: Sequence[Opening],
    closed: list[str],
) -> bool:
    partition = fence.partition
    head = connection.scalar(_ADVANCE, {"number": partition, "held": fence.epoch, "count": len(entries)})
    if head is None:
        return False
    if entries:
        numbered = enumerate(entries, head - len(entries) + 1)
        rows = [
            (partition, at, stream, seq, kind, body.decode()) for at, (stream, seq, kind, body) in numbered
        ]
        connection.exec_driver_sql(_INSERT, rows)
    if opened:
        connection.execute(
            insert(streams).values(partition=partition, open=True), [o._asdict() for o in opened]
        )
    if closed:
        connection.execute(update(streams).where(streams.c.id.in_(closed)).values(open=False))
    return True
