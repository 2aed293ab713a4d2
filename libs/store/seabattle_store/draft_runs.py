"""The rows of authors' runs of their drafts. Only an account's latest run keeps its files."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, Executable, delete, func, insert, select, update

from seabattle_protocol import limits

from .database import built_once, notify, now, upsert
from .requests import may_go_on
from .tables import draft_archives, draft_runs, hosted_bots

Status: TypeAlias = Literal["waiting", "building", "failed", "started", "cancelled"]
UNSTARTED: tuple[Status, ...] = ("waiting", "building")
LISTED = 20
_C = draft_runs.c


@dataclass
class DraftRun:
    """A draft at one `revision`, which is built, and then plays the unrated tournament with this `id`.

    `rival` is as a trial's. `log` has any warnings, or why it could not start. While it is
    `waiting`, so many others are `ahead`. It is `cancelled` if it has given way to another.
    """

    id: str
    at: int
    revision: int
    rival: str
    rules: str
    games: int
    status: Status
    log: str
    ahead: int = 0


class Private(NamedTuple):
    """What a run's author is not shown. `start` is the request for its tournament, until that is made."""

    version: str
    language: str | None
    built_ins: bool | None
    seed: str
    partition: int
    start: str


class Unfinished(NamedTuple):
    """`age_ms` counts from the start of its games, or else from when it was asked for."""

    id: str
    account: str
    games: int
    status: Status
    version: str
    language: str | None
    built_ins: bool | None
    age_ms: int


_SHOWN = (_C.id, _C.at, _C.revision, _C.rival, _C.rules, _C.games, _C.status, _C.log)
_NEWEST_FIRST = (_C.at.desc(), _C.id)


def latest(connection: Connection, account: str) -> list[DraftRun]:
    query = select(*_SHOWN).where(_C.account == account).order_by(*_NEWEST_FIRST).limit(LISTED)
    return [_shown(connection, row) for row in connection.execute(query).all()]


def find(connection: Connection, account: str, run: str) -> DraftRun | None:
    row = connection.execute(select(*_SHOWN).where(_C.account == account, _C.id == run)).first()
    return _shown(connection, row) if row else None


def _shown(connection: Connection, row: Any) -> DraftRun:
    run = DraftRun(*row)
    if run.status == "waiting":
        run.ahead = connection.scalar(select(func.count()).where(_C.status == "waiting", _C.at < run.at)) or 0
    return run


def private(connection: Connection, account: str, run: str) -> Private | None:
    query = select(*(_C[name] for name in Private._fields)).where(_C.account == account, _C.id == run)
    return Private(*row) if (row := connection.execute(query).first()) else None


def times_since(connection: Connection, account: str, since: int) -> list[int]:
    """Give the times of an account's runs, oldest first."""
    return list(connection.scalars(select(_C.at).where(_C.account == account, _C.at > since).order_by(_C.at)))


def account_of(connection: Connection, tournament: str) -> str | None:
    """Give the account whose run a tournament is, if it is one."""
    query = select(_C.account).where(_C.id == tournament)
    return connection.scalars(query).first()


def add(connection: Connection, account: str, run: DraftRun, own: Private, archive: bytes) -> None:
    """Store a run. An account keeps as many as it takes to tell its rate, and the logs of those listed."""
    shown = {column.name: getattr(run, column.name) for column in _SHOWN}
    connection.execute(insert(draft_runs).values(account=account, **shown, **own._asdict()))
    files = {"account": account, "version": own.version, "language": own.language, "data": archive}
    upsert(connection, draft_archives, [files])
    ids = select(_C.id).where(_C.account == account).order_by(*_NEWEST_FIRST)
    connection.execute(delete(draft_runs).where(_C.id.in_(ids.offset(limits.RUNS_AN_HOUR))))
    connection.execute(update(draft_runs).where(_C.id.in_(ids.offset(LISTED)), _C.log != "").values(log=""))
    notify(connection, "jobs")


def move(connection: Connection, run: str, before: tuple[Status, ...], status: Status, log: str = "") -> bool:
    """Give a run another status, and say whether it had one of those `before`."""
    changes: dict[str, Any] = {"status": status, "log": _C.log + log}
    if status not in UNSTARTED:
        changes["start"] = ""
    notify(connection, "runs")
    query = update(draft_runs).where(_C.id == run, _C.status.in_(before)).values(changes)
    return connection.scalar(query.returning(_C.id)) is not None


@built_once
def _unfinished(connection: Connection) -> Executable:
    named = [_C[name] for name in Unfinished._fields[:-1]]
    own = (hosted_bots.c.tournament == _C.id) & (hosted_bots.c.bot == _C.account)
    in_play = select(*named, now(connection) - hosted_bots.c.at).join(hosted_bots, own)
    unstarted = select(*named, now(connection) - _C.at).where(_C.status.in_(UNSTARTED))
    return unstarted.union_all(in_play.where(_C.status == "started", may_go_on(_C.id)))


def unfinished(connection: Connection) -> list[Unfinished]:
    """Give the runs that wait, are being built, or have games to play. The oldest come first."""
    found = map(Unfinished._make, connection.execute(_unfinished(connection)))
    return sorted(found, key=lambda one: -one.age_ms)


def archive_of(connection: Connection, account: str, version: str) -> bytes | None:
    query = select(draft_archives.c.data).filter_by(account=account, version=version)
    return connection.scalars(query).first()


def language_of(connection: Connection, account: str, version: str) -> str | None:
    query = select(draft_archives.c.language).filter_by(account=account, version=version)
    return connection.scalars(query).first()
