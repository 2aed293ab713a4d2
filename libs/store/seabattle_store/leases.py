"""Who may write to a partition, and who is alive.

Safety rests on the epoch alone. Expiry only says when another may try.
"""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Connection,
    Executable,
    bindparam,
    case,
    delete,
    exists,
    or_,
    select,
    text,
    update,
)

from seabattle_errors import SeabattleError
from seabattle_service.timings import LEASE

from .database import Database, StoreError, built_once, insert_into, now
from .partitions import partner_of
from .tables import OPEN, leases, partitions, requests, streams

SESSION_LOCK = 0x5EABA77  # Shared by those of our sessions that the URL gives another name.
_EVICT = text(f"""
    SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
        AND (
            application_name = 'seabattle'
            OR pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = {SESSION_LOCK})
        )
        AND state = 'active' AND wait_event = 'ClientRead' AND state_change < now() - interval '5 s'
""")
_HOLDER, _LEASE_MS = bindparam("by", type_=leases.c.holder.type), bindparam("lease_ms", type_=BigInteger)


class LeaseLostError(SeabattleError):
    """Another process has taken over."""


class Fence(NamedTuple):
    partition: int
    epoch: int


def add_partitions(connection: Connection, numbers: Collection[int]) -> None:
    rows = [{"partition": number, "position": 0, "epoch": 0, "expires": 0} for number in numbers]
    connection.execute(insert_into(connection, partitions).on_conflict_do_nothing(), rows)


@built_once
def _claim(connection: Connection) -> Executable:
    mine = partitions.c.holder == _HOLDER
    is_wanted = partitions.c.partition.in_(bindparam("wanted", expanding=True))
    return (
        update(partitions)
        .where(is_wanted, or_(mine, partitions.c.expires < now(connection)))
        .values(
            holder=_HOLDER,
            expires=now(connection) + _LEASE_MS,
            epoch=case((mine, partitions.c.epoch), else_=partitions.c.epoch + 1),
        )
        .returning(partitions.c.partition)
    )


def claim(connection: Connection, holder: str, wanted: Collection[int]) -> set[int]:
    """Take or keep those of the partitions that no other holds, and return them."""
    given = {"by": holder, "wanted": list(wanted), "lease_ms": LEASE.ms}
    return set(connection.scalars(_claim(connection), given))


def claim_idle_pair(connection: Connection, holder: str) -> int:
    """Claim a game partition and its director's, in which nothing is unfinished, for an embedded run."""
    number = partitions.c.partition
    taken = or_(
        partitions.c.expires >= now(connection),
        exists().where(OPEN, streams.c.partition == number),
        exists().where(requests.c.partition == number),
    )
    busy = {max(found, partner_of(found)) for found in connection.scalars(select(number).where(taken))}
    free = next(candidate for candidate in range(len(busy) + 1) if candidate not in busy)
    add_partitions(connection, (free, partner_of(free)))
    claim(connection, holder, (free, partner_of(free)))
    return free


def any_held(connection: Connection) -> bool:
    """Say whether some referee or director is at work."""
    return bool(connection.scalar(select(exists().where(partitions.c.expires >= now(connection)))))


def any_alive(connection: Connection) -> bool:
    """Say whether anything holds a lease: also a gateway, a worker, or a command that hosts bots.

    It is asked before a migration, so it reads only columns that every schema has.
    """
    named = exists().where(leases.c.renewed >= now(connection) - LEASE.ms)
    return any_held(connection) or bool(connection.scalar(select(named)))


def fence(connection: Connection, holder: str, partition: int) -> Fence:
    """Begin a new epoch. Any append still under way, our own too, lands before this or never."""
    query = update(partitions).where(partitions.c.partition == partition, partitions.c.holder == holder)
    epoch = connection.scalar(query.values(epoch=partitions.c.epoch + 1).returning(partitions.c.epoch))
    if epoch is None:
        raise LeaseLostError(f"partition {partition} has another holder")
    return Fence(partition, epoch)


def release(connection: Connection, holder: str, numbers: Collection[int]) -> None:
    query = update(partitions).where(partitions.c.holder == holder, partitions.c.partition.in_(numbers))
    connection.execute(query.values(holder=None, expires=0, epoch=partitions.c.epoch + 1))


@built_once
def _renew(connection: Connection) -> Executable:
    moment, mine = now(connection), leases.c.holder == _HOLDER
    row = {"name": bindparam("lease"), "holder": _HOLDER, "since": moment, "renewed": moment}
    changes = {"holder": _HOLDER, "renewed": moment, "since": case((mine, leases.c.since), else_=moment)}
    is_free = mine | (leases.c.renewed < moment - _LEASE_MS)
    query = insert_into(connection, leases).values(row)
    return query.on_conflict_do_update(index_elements=[leases.c.name], set_=changes, where=is_free).returning(
        leases.c.name
    )


def renew(connection: Connection, name: str, holder: str) -> bool:
    """Take or keep a named lease. False if another holds it."""
    given = {"lease": name, "by": holder, "lease_ms": LEASE.ms}
    return connection.scalar(_renew(connection), given) is not None


@built_once
def _renew_held(connection: Connection) -> Executable:
    return update(leases).where(leases.c.holder == _HOLDER).values(renewed=now(connection))


def renew_held(connection: Connection, holder: str) -> None:
    """Keep all of a holder's named leases."""
    connection.execute(_renew_held(connection), {"by": holder})


@built_once
def _holders(connection: Connection) -> Executable:
    return select(leases.c.name, leases.c.holder, now(connection) - leases.c.renewed)


def holders(connection: Connection) -> dict[str, tuple[str, int]]:
    """Give the holder of every named lease, with the milliseconds since it was renewed."""
    return {name: (holder, age) for name, holder, age in connection.execute(_holders(connection))}


def drop_held(connection: Connection, holder: str) -> None:
    connection.execute(delete(leases).where(leases.c.holder == holder))


async def leave(database: Database, holder: str) -> None:
    """Give up all of a holder's named leases on the way out, if the database answers soon."""
    with suppress(StoreError, TimeoutError):
        async with asyncio.timeout(1):
            await database.write_autocommit(drop_held, holder)


def holder_of(connection: Connection, name: str) -> str | None:
    return connection.scalars(select(leases.c.holder).where(leases.c.name == name)).first()


def drop(connection: Connection, name: str, holder: str) -> None:
    """Give up a lease, and sweep away those that have been dead for a day."""
    mine = (leases.c.name == name) & (leases.c.holder == holder)
    connection.execute(delete(leases).where(mine | (leases.c.renewed < now(connection) - 86_400_000)))


def ages(connection: Connection, names: Collection[str]) -> dict[str, int]:
    """Give the milliseconds since each lease was renewed.

    Ages, not times, so that machines need not agree on the time.
    """
    query = select(leases.c.name, (now(connection) - leases.c.renewed).label("age"))
    return {row.name: row.age for row in connection.execute(query.where(leases.c.name.in_(names)))}


def members(connection: Connection, group: str) -> list[str]:
    """Give the live holders of the leases named `group.…`, in one order for all."""
    found = holders(connection).items()
    return sorted(one for name, (one, age) in found if name.startswith(f"{group}.") and age <= LEASE.ms)


def evict_frozen(connection: Connection) -> int:
    """End the sessions of our processes that froze in the middle of sending a statement.

    They keep their locks, and since Postgres counts them as active, its timeout for idle ones never fires.
    """
    return int(connection.scalar(_EVICT)) if connection.dialect.name == "postgresql" else 0
