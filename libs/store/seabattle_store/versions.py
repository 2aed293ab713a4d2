"""The versions that accounts have handed in, with their files."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from seabattle_protocol import limits

from .database import notify
from .tables import accounts, archives, bot_logs, choices, seats, trials, versions

Status: TypeAlias = Literal["waiting", "building", "accepted", "rejected"]
UNFINISHED = ("waiting", "building")
_CHOICES_KEPT = 1000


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


class Choice(NamedTuple):
    """When a version was handed in or gone back to, and by whom."""

    at: int
    by_organiser: bool


_COLUMNS = [
    versions.c.account.label("bot"),
    *(c for c in versions.c if c.name not in ("account", "rank", "log", "fingerprint")),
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


def accounts_with_accepted(connection: Connection, but: str) -> list[str]:
    query = select(versions.c.account).where(versions.c.status == "accepted", versions.c.account != but)
    return list(connection.scalars(query.distinct().order_by(versions.c.account)))


def chosen_in_time(connection: Connection, deadline: int | None) -> list[Version]:
    """Those that were handed in by their authors' deadlines, or by the organiser, without their logs.

    Of an account's versions, the one that was chosen last in that time comes last.
    """
    last = select(choices.c.account, choices.c.version, func.max(choices.c.rank).label("rank"))
    if deadline is not None:
        last = last.join(accounts, accounts.c.name == choices.c.account).where(
            choices.c.by_organiser | (choices.c.at <= deadline) | (choices.c.at <= accounts.c.extension)
        )
    found = last.group_by(choices.c.account, choices.c.version).subquery()
    same = (found.c.account == versions.c.account) & (found.c.version == versions.c.version)
    return [
        _version(row)
        for row in connection.execute(select(*_COLUMNS).join(found, same).order_by(found.c.rank))
    ]


def by_fingerprint(connection: Connection) -> list[list[Version]]:
    """Every version, oldest first and without its log, beside those whose files have the same contents."""
    known = select(versions.c.version, versions.c.fingerprint).where(versions.c.fingerprint.is_not(None))
    fingerprints = {row.version: row.fingerprint for row in connection.execute(known)}  # Old ones have none.
    groups: dict[str, list[Version]] = {}
    for row in connection.execute(select(*_COLUMNS).order_by(versions.c.at, versions.c.account)):
        groups.setdefault(fingerprints.get(row.version, row.version), []).append(_version(row))
    return list(groups.values())


def unfinished(connection: Connection) -> list[Version]:
    """Oldest first, without their logs."""
    query = (
        select(*_COLUMNS).where(versions.c.status.in_(UNFINISHED)).order_by(versions.c.at, versions.c.number)
    )
    return [_version(row) for row in connection.execute(query)]


def lock_account(connection: Connection, account: str) -> None:
    """Until the transaction ends, so that its versions are numbered and counted one at a time."""
    connection.execute(update(accounts).filter_by(name=account).values(name=account))


def add(connection: Connection, version: Version, archive: bytes, fingerprint: str, choice: Choice) -> None:
    """In place of any with the same files."""
    key = {"account": version.bot, "version": version.version}
    rank = _next_rank(connection, version.bot)
    _remove(connection, **key)
    kept = {
        name: getattr(version, name)
        for name in ("number", "filename", "files", "size", "language", "status", "log")
    }
    rules = msgspec.json.encode(version.rules).decode()
    more = {"rank": rank, "at": choice.at, "rules": rules, "fingerprint": fingerprint}
    connection.execute(insert(versions).values(key | kept | more))
    connection.execute(insert(archives).values(key | {"data": archive}))
    _record(connection, version, rank, choice)
    notify(connection)


def choose(connection: Connection, version: Version, choice: Choice) -> None:
    rank = _next_rank(connection, version.bot)
    query = update(versions).filter_by(account=version.bot, version=version.version)
    connection.execute(query.values(rank=rank))
    _record(connection, version, rank, choice)
    notify(connection)


def _record(connection: Connection, version: Version, rank: int, choice: Choice) -> None:
    """The oldest choices give way, but for each version's last."""
    account = version.bot
    connection.execute(
        insert(choices).values(account=account, version=version.version, rank=rank, **choice._asdict())
    )
    last = select(versions.c.rank).filter_by(account=account)
    old = (choices.c.rank <= rank - _CHOICES_KEPT) & choices.c.rank.not_in(last)
    connection.execute(delete(choices).filter_by(account=account).where(old))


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
    own = func.coalesce(seats.c.owner, seats.c.bot) == account
    in_play = set(connection.scalars(select(seats.c.version).where(own)))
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
    for table in (bot_logs, trials):
        connection.execute(delete(table).filter_by(account=account))


def _remove(connection: Connection, **key: str) -> None:
    for table in (versions, archives, choices):
        connection.execute(delete(table).filter_by(**key))


def _next_rank(connection: Connection, account: str) -> int:
    return (
        connection.scalar(select(func.max(versions.c.rank)).where(versions.c.account == account)) or 0
    ) + 1
