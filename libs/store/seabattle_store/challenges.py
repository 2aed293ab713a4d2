"""The rows of people's games. Each that has started is a tournament with the same id."""

from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, case, delete, exists, func, insert, select, update

from .database import now
from .requests import may_go_on
from .tables import OPEN, accounts, challenges, games, hosted_bots, requests, streams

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
    version: str | None  # Of the hand-in that is the rival, if one is.
    address: str | None


class Ending(NamedTuple):
    winner: str | None
    reason: str


class RivalAccount(NamedTuple):
    name: str
    title: str | None
    contest: str
    challenges: bool


def _rows(
    connection: Connection, *wanted: ColumnElement[bool], limit: int | None = None, newest_first: bool = False
) -> list[Row]:
    columns = (_C.id, _C.rules, _C.rival, _C.guest, _C.friend, _C.rematch, _STATUS, exists().where(_GAME))
    query = select(*columns, _C.version, _C.address).where(*wanted).limit(limit)
    return list(map(Row._make, connection.execute(query.order_by(_C.at.desc() if newest_first else _C.at))))


def find(connection: Connection, challenge: str) -> Row | None:
    return next(iter(_rows(connection, _C.id == challenge)), None)


def _seated(guest: str) -> ColumnElement[bool]:
    return (_C.guest == guest) | (_C.started & (_C.friend == guest))


def unfinished_of(connection: Connection, guest: str) -> list[Row]:
    found = _rows(connection, _seated(guest), ~_C.started | _UNDER_WAY)
    return [row for row in found if row.status != "over"]


def offered_to(connection: Connection, guest: str) -> list[Row]:
    """Give the rematches that wait for her answer."""
    return _rows(connection, _C.friend == guest, ~_C.started)


def finished_of(connection: Connection, guest: str, most: int) -> list[Row]:
    return _rows(connection, _seated(guest), _STATUS.in_(["over"]), limit=most, newest_first=True)


def ending_of(connection: Connection, row: Row) -> Ending | None:
    """Give None if it had no game, or the projection has not come to that one's end."""
    game = connection.execute(select(games).filter_by(id=f"{row.id}-1")).first()
    if game is None or game.reason is None:
        return None
    return Ending(None if game.winner is None else (game.player0, game.player1)[game.winner], game.reason)


def against_hand_ins(connection: Connection, for_ms: int = 0) -> list[Row]:
    """Give the unfinished games against hand-ins, or those that began so long ago."""
    found = _rows(connection, _UNDER_WAY, _C.version.is_not(None), _C.at <= now(connection) - for_ms)
    return [row for row in found if row.status != "over"]


def sandboxes(connection: Connection) -> int:
    """Count the hand-ins that workers host for people. One stays for a moment after its game."""
    hosted = select(hosted_bots.c.tournament).where(hosted_bots.c.version.is_not(None))
    return connection.scalar(select(func.count()).select_from(challenges).where(_C.id.in_(hosted))) or 0


def forget_addresses(connection: Connection) -> None:
    """Clear those of finished games. With none it writes nothing, since a write would be news."""
    spent = (_C.address.is_not(None), ~_UNDER_WAY)
    if _rows(connection, *spent, limit=1):
        connection.execute(update(challenges).where(*spent).values(address=None))


def rival_accounts(connection: Connection, name: str | None) -> list[RivalAccount]:
    query = select(*(accounts.c[column] for column in RivalAccount._fields)).filter_by(kind="registered")
    return [
        RivalAccount(*row)
        for row in connection.execute(query if name is None else query.filter_by(name=name))
    ]


def set_allowed(connection: Connection, account: str, *, allowed: bool) -> None:
    connection.execute(update(accounts).filter_by(name=account).values(challenges=allowed))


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


def set_hand_in(connection: Connection, challenge: str, version: str, address: str) -> None:
    connection.execute(update(challenges).where(_C.id == challenge).values(version=version, address=address))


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
