"""The rows of people's games. Each that has started is a tournament with the same id."""

from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, case, delete, exists, func, insert, select, update

from .database import now
from .requests import may_go_on
from .tables import OPEN, challenges, requests, streams

Status: TypeAlias = Literal["waiting", "starting", "playing", "over"]

_C = challenges.c
_GAME = streams.c.id == _C.id + "-1"
_STATUS = case(
    (~_C.started, "waiting"),
    (exists().where(_GAME, OPEN), "playing"),
    (exists().where(_GAME), "over"),
    (may_go_on(_C.id), "starting"),
    else_="over",
)
# From the few open streams, so that it costs the same however many games have ended.
_UNDER_WAY = _C.id.in_(select(streams.c.id).where(OPEN).union(select(requests.c.tournament)))


class Row(NamedTuple):
    id: str
    rules: str
    rival: str | None  # A built-in's name, or `@` and an account's. None for a friend.
    guest: str
    friend: str | None
    rematch: str | None
    status: Status
    has_game: bool


def _rows(connection: Connection, *wanted: ColumnElement[bool], limit: int | None = None) -> list[Row]:
    columns = (_C.id, _C.rules, _C.rival, _C.guest, _C.friend, _C.rematch, _STATUS, exists().where(_GAME))
    return [
        Row(*row) for row in connection.execute(select(*columns).where(*wanted).order_by(_C.at).limit(limit))
    ]


def find(connection: Connection, challenge: str) -> Row | None:
    return next(iter(_rows(connection, _C.id == challenge)), None)


def unfinished_of(connection: Connection, guest: str) -> list[Row]:
    seated = (_C.guest == guest) | (_C.started & (_C.friend == guest))
    return [row for row in _rows(connection, seated, ~_C.started | _UNDER_WAY) if row.status != "over"]


def under_way(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(challenges).where(_UNDER_WAY)) or 0


def starting(connection: Connection, for_ms: int = 0) -> list[Row]:
    return _rows(connection, _UNDER_WAY, _STATUS.in_(["starting"]), _C.at <= now(connection) - for_ms)


def expired(connection: Connection, status: Status, after_ms: int) -> list[Row]:
    return _rows(connection, _C.at < now(connection) - after_ms, _STATUS.in_([status]), limit=200)


def add(
    connection: Connection, challenge: str, rules: str, rival: str | None, guest: str, friend: str | None
) -> None:
    row = {"id": challenge, "rules": rules, "rival": rival, "guest": guest, "friend": friend}
    connection.execute(insert(challenges).values(at=now(connection), started=False, **row))


def start(connection: Connection, challenge: str, friend: str | None) -> bool:
    """Mark a challenge as started, or give False if somebody else was first."""
    query = update(challenges).where(_C.id == challenge, ~_C.started)
    return bool(connection.execute(query.values(started=True, friend=friend, at=now(connection))).rowcount)


def lock(connection: Connection, challenge: str) -> None:
    """Lock a challenge until the transaction ends. SQLite's have the whole file anyway."""
    connection.execute(select(_C.id).where(_C.id == challenge).with_for_update())


def set_rematch(connection: Connection, challenge: str, rematch: str) -> None:
    connection.execute(update(challenges).where(_C.id == challenge).values(rematch=rematch))


def remove(connection: Connection, row: Row) -> None:
    if row.friend and row.status == "waiting":  # An offer of a rematch.
        offered = _C.guest.in_((row.guest, row.friend)) & (_C.rematch == row.id)
        connection.execute(update(challenges).where(offered).values(rematch=None))
    connection.execute(delete(challenges).where(_C.id == row.id))
