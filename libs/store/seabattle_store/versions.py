"""The versions that accounts have handed in, with their files.

A deadline that is set later must still be able to say what counted, so a pruned version keeps its row.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Select,
    delete,
    func,
    insert,
    select,
    update,
)

from seabattle_competition.events import MAIN
from seabattle_protocol import limits

from . import checks
from .checks import Check
from .database import built_once, notify, now, time_now
from .tables import (
    DRAFT_TABLES,
    accounts,
    archives,
    bot_logs,
    choices,
    draft_archives,
    hosted_bots,
    previews,
    reasons,
    trials,
    versions,
)

Status: TypeAlias = Literal["waiting", "building", "accepted", "rejected"]
UNFINISHED = ("waiting", "building")
OWN_TABLES = (versions, archives, choices, bot_logs, trials, previews, reasons, *DRAFT_TABLES)
_RETRY_MS = (2000, 300_000)  # The least and the most.
_IS_KEPT = ~versions.c.pruned
# A removed account's versions are kept, and take no part in anything.
TAKES_PART = versions.c.account.in_(select(accounts.c.name).filter_by(kind="registered"))


@dataclass
class Absence:
    """An open ladder that a version stays off. `check` is why, or null while it awaits its check there.

    `instead` is the number of the account's version that plays there.
    """

    ladder: str
    check: Check | None
    instead: int | None


@dataclass
class Version:
    """One state of an account's files.

    `version` is its files' SHA-256. `chosen` marks the one that plays. `rules` are those it passed.
    `assignment` is the one that it was handed in for, under whose rules and clocks it is checked.
    """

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
    checks: tuple[Check, ...] = ()
    stays_off: list[Absence] = field(default_factory=list)
    assignment: str = MAIN


class Choice(NamedTuple):
    """When a version was handed in or gone back to, by whom, and for which assignment.

    The organiser's counts for that assignment whatever its time. One that is `aside` is for an assignment
    that has closed, and must not displace what its author has made since. So it gets a rank below 0.
    """

    at: int
    by_organiser: bool
    assignment: str = MAIN
    aside: bool = False


_NAMED = ("version", "number", "at", "filename", "files", "size", "language", "rules", "status", "assignment")
COLUMNS = [versions.c.account.label("bot"), *(versions.c[name] for name in _NAMED)]


def version_in(row: Any, **changes: Any) -> Version:
    fields = dict(zip(("bot", *_NAMED), row, strict=False))
    known = checks.decode(fields["rules"])
    fields |= {"rules": checks.passed_names(known), "checks": known, "log": ""}
    return Version(**fields | changes)


def of_account(connection: Connection, account: str) -> list[Version]:
    """Give an account's versions, newest first."""
    query = (
        select(*COLUMNS, versions.c.log)
        .where(versions.c.account == account, _IS_KEPT)
        .order_by(versions.c.rank.desc())
    )
    found = [version_in(row, log=row.log) for row in connection.execute(query)]
    if chosen := next((one for one in found if one.status == "accepted"), None):
        chosen.chosen = True
    return sorted(found, key=lambda one: -one.number)


def chosen(connection: Connection) -> dict[str, Version]:
    """Give the version that plays for each account, without its log."""
    query = select(*COLUMNS).where(versions.c.status == "accepted", _IS_KEPT, TAKES_PART)
    return {row.bot: version_in(row) for row in connection.execute(query.order_by(versions.c.rank))}


def accepted(connection: Connection, account: str | None = None) -> dict[str, list[Version]]:
    """Give each account's accepted versions, the last chosen first, and without their logs."""
    query = select(*COLUMNS).where(versions.c.status == "accepted", _IS_KEPT, TAKES_PART)
    query = query if account is None else query.where(versions.c.account == account)
    found: dict[str, list[Version]] = {}
    for row in connection.execute(query.order_by(versions.c.rank.desc())).all():
        found.setdefault(row[0], []).append(version_in(row))
    return found


def in_contest(contest: str) -> ColumnElement[bool]:
    return versions.c.account.in_(select(accounts.c.name).filter_by(kind="registered", contest=contest))


def chosen_in(contest: str) -> Select[Any]:
    """Select the version that plays for each of a contest's accounts."""
    last = (
        select(versions.c.account, func.max(versions.c.rank).label("rank"))
        .where(versions.c.status == "accepted", _IS_KEPT, in_contest(contest))
        .group_by(versions.c.account)
        .subquery()
    )
    same = (versions.c.account == last.c.account) & (versions.c.rank == last.c.rank)
    return select(versions.c.account, versions.c.version).join(last, same)


def playing_in(connection: Connection, contest: str, account: str | None = None) -> dict[str, Version]:
    """Give those versions without their logs, or only one account's."""
    query = chosen_in(contest).with_only_columns(*COLUMNS)
    query = query if account is None else query.where(versions.c.account == account)
    return {row.bot: version_in(row) for row in connection.execute(query)}


def last_choices(connection: Connection, contest: str) -> list[tuple[Version, Choice, int | None]]:
    """Give those versions, each with how it was last chosen, and its time for a new try if one has failed."""
    same = (choices.c.account == versions.c.account) & (choices.c.rank == versions.c.rank)
    made = (choices.c[name] for name in ("at", "by_organiser", "assignment"))
    query = chosen_in(contest).with_only_columns(*COLUMNS, *made, versions.c.retry_at).join(choices, same)
    return [(version_in(row), Choice(*row[-4:-1]), row[-1]) for row in connection.execute(query)]


def accounts_with_accepted(connection: Connection, contest: str) -> list[str]:
    query = select(versions.c.account).where(versions.c.status == "accepted", in_contest(contest))
    return list(connection.scalars(query.distinct().order_by(versions.c.account)))


def has_accepted(connection: Connection, language: str | None) -> bool:
    query = select(versions.c.number).filter_by(status="accepted", language=language)
    return connection.scalar(query.limit(1)) is not None


def by_fingerprint(connection: Connection, contest: str) -> list[list[Version]]:
    """Group a contest's versions whose files have the same contents, oldest first and without their logs."""
    known = select(versions.c.version, versions.c.fingerprint).where(versions.c.fingerprint.is_not(None))
    fingerprints = {row.version: row.fingerprint for row in connection.execute(known)}  # Old ones have none.
    groups: dict[str, list[Version]] = {}
    query = select(*COLUMNS).where(_IS_KEPT, in_contest(contest))
    for row in connection.execute(query.order_by(versions.c.at, versions.c.account)):
        groups.setdefault(fingerprints.get(row.version, row.version), []).append(version_in(row))
    return list(groups.values())


@built_once
def _to_build(connection: Connection) -> Executable:
    is_due = func.coalesce(versions.c.retry_at, 0) <= now(connection)
    query = select(*COLUMNS).where(versions.c.status.in_(UNFINISHED), is_due, TAKES_PART)
    return query.order_by(versions.c.retry_at.nulls_first(), versions.c.at, versions.c.number)


def to_build(connection: Connection) -> list[Version]:
    """Give the versions that await a build, oldest first and without their logs.

    Those that a worker has failed at come last, after a pause.
    """
    return [version_in(row) for row in connection.execute(_to_build(connection))]


def failed_at(connection: Connection, account: str) -> set[str]:
    """Give the account's versions that a worker has failed at."""
    query = select(versions.c.version).filter_by(account=account).where(versions.c.retry_at.is_not(None))
    return set(connection.scalars(query))


def put_off(connection: Connection) -> set[tuple[str, str]]:
    """Give the versions, with their accounts, that a worker has failed at too lately to try again."""
    query = select(versions.c.account, versions.c.version).where(versions.c.retry_at > now(connection))
    return {(row.account, row.version) for row in connection.execute(query)}


def lock_account(connection: Connection, account: str) -> None:
    """Lock an account for the transaction, so that its versions are numbered and counted one at a time."""
    connection.execute(update(accounts).filter_by(name=account).values(name=account))


def add(connection: Connection, version: Version, archive: bytes, fingerprint: str, choice: Choice) -> None:
    """Store a version, in place of any with the same files."""
    key = {"account": version.bot, "version": version.version}
    rank = _rank_of(connection, version.bot, choice)
    for table in (versions, archives):  # Its choices stay, so it counts wherever these files did.
        connection.execute(delete(table).filter_by(**key))
    kept = {
        name: getattr(version, name)
        for name in ("number", "filename", "files", "size", "language", "status", "log")
    }
    rules = msgspec.json.encode(version.rules).decode()
    more = {"rank": rank, "at": choice.at, "rules": rules, "fingerprint": fingerprint}
    connection.execute(insert(versions).values(key | kept | more | {"assignment": choice.assignment}))
    connection.execute(insert(archives).values(key | {"data": archive}))
    _record(connection, version, rank, choice)
    notify(connection, "jobs")


def copy(connection: Connection, version: str, owner: str, account: str, assignment: str) -> None:
    """Hand in another account's version for an assignment, as the staff, with its verdict and its time."""
    key, choice = {"account": account, "version": version}, Choice(0, True, assignment, aside=True)
    row = connection.execute(select(versions).filter_by(account=owner, version=version)).one()
    rank, last = (
        _rank_of(connection, account, choice),
        select(func.max(versions.c.number)).filter_by(account=account),
    )
    number = (connection.scalar(last) or 0) + 1
    for table in (versions, archives):
        connection.execute(delete(table).filter_by(**key))
    connection.execute(insert(versions).values(row._asdict() | key | {"number": number, "rank": rank}))
    connection.execute(insert(archives).values(key | {"data": archive_of(connection, owner, version)}))
    connection.execute(
        insert(choices).values(
            key | {"rank": rank, "at": row.at, "by_organiser": True, "assignment": assignment}
        )
    )


def choose(connection: Connection, version: Version, choice: Choice) -> None:
    rank = _rank_of(connection, version.bot, choice)
    if not choice.aside:
        query = update(versions).filter_by(account=version.bot, version=version.version)
        connection.execute(query.values(rank=rank))
    _record(connection, version, rank, choice)
    notify(connection, "jobs")


def _record(connection: Connection, version: Version, rank: int, choice: Choice) -> None:
    made = {"at": choice.at, "by_organiser": choice.by_organiser, "assignment": choice.assignment}
    connection.execute(
        insert(choices).values(account=version.bot, version=version.version, rank=rank, **made)
    )


def report(
    connection: Connection, account: str, version: str, status: Status, log: str, found: Sequence[Check | str]
) -> None:
    """Store how a build is going.

    A verdict is never changed, but an accepted version gains the checks that later ladders call for.
    One that a worker reports as `waiting` is tried ever more seldom.
    """
    key = {"account": account, "version": version}
    if (row := connection.execute(select(versions).filter_by(**key).with_for_update()).first()) is None:
        return
    said: dict[str, Any] = {}
    if row.status in UNFINISHED:
        said = {"status": status, "log": log, "rules": msgspec.json.encode(found).decode()}
    elif row.status == status == "accepted" and not row.pruned:
        known = checks.decode(row.rules)
        if new := [one for one in found if one not in known]:
            said = {"log": f"{row.log}\n{log}", "rules": msgspec.json.encode([*known, *new]).decode()}
    if status == "waiting":
        at, (least, most) = time_now(connection), _RETRY_MS
        said["retry_at"] = at + min(max((at - row.at) // 10, least), most)
    if said:
        connection.execute(update(versions).filter_by(**key).values(said))


def add_to_log(connection: Connection, account: str, version: str, text: str) -> None:
    query = update(versions).filter_by(account=account, version=version)
    connection.execute(query.values(log=versions.c.log + f"\n{text}"))


def is_kept(connection: Connection, account: str, version: str) -> bool:
    query = select(versions.c.number).filter_by(account=account, version=version)
    return connection.scalar(query.where(_IS_KEPT)) is not None


def number_of(connection: Connection, account: str, version: str) -> int | None:
    return connection.scalars(select(versions.c.number).filter_by(account=account, version=version)).first()


def assignment_of(connection: Connection, account: str, version: str) -> str:
    """Give the name of the assignment that a version was handed in for."""
    query = select(versions.c.assignment).filter_by(account=account, version=version)
    return connection.scalar(query) or MAIN


def not_kept(connection: Connection, among: Collection[str]) -> set[str]:
    """Give those of the hashes whose files no account has."""
    kept = (select(table.c.version).where(table.c.version.in_(among)) for table in (archives, draft_archives))
    return set(among).difference(*map(connection.scalars, kept))


def last_chosen(connection: Connection, account: str) -> str | None:
    """Give the version that was chosen last, whatever its verdict."""
    query = select(versions.c.version).filter_by(account=account).order_by(versions.c.rank.desc())
    return connection.scalars(query.limit(1)).first()


def latest(connection: Connection, account: str) -> str | None:
    """Give the version that was handed in or gone back to last, even if that was set aside."""
    query = select(choices.c.version).filter_by(account=account).order_by(func.abs(choices.c.rank).desc())
    return connection.scalars(query.limit(1)).first()


def in_play(connection: Connection, account: str) -> set[str | None]:
    own = func.coalesce(hosted_bots.c.owner, hosted_bots.c.bot) == account
    return set(
        connection.scalars(select(hosted_bots.c.version).where(own, hosted_bots.c.version.is_not(None)))
    )


def archive_of(connection: Connection, account: str, version: str) -> bytes | None:
    return connection.scalars(select(archives.c.data).filter_by(account=account, version=version)).first()


def prune(connection: Connection, account: str, must_keep: Callable[[], set[str]]) -> None:
    """Delete an account's versions that are over its limits.

    Rejected ones go first, then the oldest. The newest stays, as do the chosen one and those in play.
    """
    kept = of_account(connection, account)

    def is_too_much() -> bool:
        return len(kept) > limits.VERSIONS or sum(version.size for version in kept) > limits.VERSIONS_BYTES

    if not is_too_much():
        return
    needed = in_play(connection, account) | must_keep()
    spare = [one for one in kept[1:] if not (one.chosen or one.status in UNFINISHED or one.version in needed)]
    for one in sorted(spare, key=lambda one: (one.status == "accepted", one.number)):
        if is_too_much():
            key = {"account": account, "version": one.version}
            for table in (archives, previews):
                connection.execute(delete(table).filter_by(**key))
            connection.execute(update(versions).filter_by(**key).values(pruned=True, log=""))
            kept.remove(one)


def erase(connection: Connection, account: str) -> set[str]:
    """Delete all that it has written or handed in, and all that came of that. Give its files' hashes."""
    own = (select(table.c.version).filter_by(account=account) for table in (versions, draft_archives))
    hashes = {version for query in own for version in connection.scalars(query)}
    for table in OWN_TABLES:
        connection.execute(delete(table).filter_by(account=account))
    return hashes


def last_rank(connection: Connection, account: str) -> int:
    return connection.scalar(select(func.max(func.abs(choices.c.rank))).filter_by(account=account)) or 0


def _rank_of(connection: Connection, account: str, choice: Choice) -> int:
    return (last_rank(connection, account) + 1) * (-1 if choice.aside else 1)
