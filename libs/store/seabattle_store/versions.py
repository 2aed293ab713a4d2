"""The versions that accounts have handed in, with their files."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from seabattle_protocol import limits

from .database import notify, now
from .tables import accounts, archives, bot_logs, seats, versions

Status: TypeAlias = Literal["waiting", "building", "accepted", "rejected"]
UNFINISHED = ("waiting", "building")


@dataclass
class Version:
    """`version` is its files' SHA-256. `chosen` marks the one that plays. `rules` are those it passed."""

    bot: str
    version: str
    number: int
    at: int
    filename: str
    files: int
    size: int
    language: str | None
    rules: list[str]
    status: Status
    log: str
    chosen: bool = False


_COLUMNS = [
    versions.c.account.label("bot"),
    *(c for c in versions.c if c.name not in ("account", "rank", "log")),
]


def _version(row: Any) -> Version:
    fields: dict[str, Any] = {"log": "", **row._mapping, "rules": msgspec.json.decode(row.rules)}
    return Version(**fields)


def of_account(connection: Connection, account: str) -> list[Version]:
    """Newest first."""
    query = (
        select(*_COLUMNS, versions.c.log)
        .where(versions.c.account == account)
        .order_by(versions.c.rank.desc())
    )
    found = [_version(row) for row in connection.execute(query)]
    if chosen := next((one for one in found if one.status == "accepted"), None):
        chosen.chosen = True
    return sorted(found, key=lambda one: -one.number)


def chosen(connection: Connection) -> dict[str, Version]:
    """By account, without their logs."""
    query = select(*_COLUMNS).where(versions.c.status == "accepted").order_by(versions.c.rank)
    return {row.bot: _version(row) for row in connection.execute(query)}


def unfinished(connection: Connection) -> list[Version]:
    """Oldest first, without their logs."""
    query = (
        select(*_COLUMNS).where(versions.c.status.in_(UNFINISHED)).order_by(versions.c.at, versions.c.number)
    )
    return [_version(row) for row in connection.execute(query)]


def lock_account(connection: Connection, account: str) -> None:
    """Until the transaction ends, so that its versions are numbered and counted one at a time."""
    connection.execute(update(accounts).filter_by(name=account).values(name=account))


def add(connection: Connection, version: Version, archive: bytes) -> None:
    """In place of any with the same files."""
    key = {"account": version.bot, "version": version.version}
    rank = _next_rank(connection, version.bot)
    _remove(connection, **key)
    kept = {
        name: getattr(version, name)
        for name in ("number", "filename", "files", "size", "language", "status", "log")
    }
    rules = msgspec.json.encode(version.rules).decode()
    connection.execute(
        insert(versions).values(key | kept | {"rank": rank, "at": now(connection), "rules": rules})
    )
    connection.execute(insert(archives).values(key | {"data": archive}))
    notify(connection)


def choose(connection: Connection, version: Version) -> None:
    query = update(versions).filter_by(account=version.bot, version=version.version)
    connection.execute(query.values(rank=_next_rank(connection, version.bot)))


def report(
    connection: Connection, account: str, version: str, status: Status, log: str, rules: list[str]
) -> None:
    """Of a build. A verdict is never changed."""
    query = (
        update(versions).filter_by(account=account, version=version).where(versions.c.status.in_(UNFINISHED))
    )
    connection.execute(query.values(status=status, log=log, rules=msgspec.json.encode(rules).decode()))


def is_kept(connection: Connection, account: str, version: str) -> bool:
    return (
        connection.scalar(select(versions.c.number).filter_by(account=account, version=version)) is not None
    )


def archive_of(connection: Connection, account: str, version: str) -> bytes | None:
    return connection.scalars(select(archives.c.data).filter_by(account=account, version=version)).first()


def prune(connection: Connection, account: str) -> None:
    """Rejected ones go first, then the oldest. The newest stays, as do the chosen one and those in play."""
    kept = of_account(connection, account)
    in_play = set(connection.scalars(select(seats.c.version).where(seats.c.bot == account)))
    spare = [
        one for one in kept[1:] if not (one.chosen or one.status in UNFINISHED or one.version in in_play)
    ]
    for one in sorted(spare, key=lambda one: (one.status == "accepted", one.number)):
        if len(kept) > limits.VERSIONS or sum(version.size for version in kept) > limits.VERSIONS_BYTES:
            _remove(connection, account=account, version=one.version)
            kept.remove(one)


def forget(connection: Connection, account: str) -> None:
    """Or whoever is given its name next could read them."""
    _remove(connection, account=account)
    connection.execute(delete(bot_logs).filter_by(account=account))


def _remove(connection: Connection, **key: str) -> None:
    for table in (versions, archives):
        connection.execute(delete(table).filter_by(**key))


def _next_rank(connection: Connection, account: str) -> int:
    return (
        connection.scalar(select(func.max(versions.c.rank)).where(versions.c.account == account)) or 0
    ) + 1
