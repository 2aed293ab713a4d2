"""The desk is where hand-ins are taken: whether it is open, and until when for whom.

Each function is one transaction, and tells the time by the database's clock.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, select

from seabattle_accounts.registry import standings
from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_protocol import names
from seabattle_store import contest
from seabattle_store.database import now
from seabattle_store.versions import Choice

_EARLIEST, _LATEST = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp() * 1000) for year in (2000, 3000))


@dataclass
class Desk:
    """`deadline` is when it closes or closed, in Unix milliseconds. `extended` marks an author's own."""

    open: bool
    deadline: int | None
    extended: bool = False


def time_now(connection: Connection) -> int:
    return connection.execute(select(now(connection))).scalar_one()


def check_account(connection: Connection, bot: str) -> None:
    if not (names.BOT_NAME.fullmatch(bot) and standings(connection, bot)):
        raise NotFoundError(f"no bot named {bot[:50]!r} is registered", see="seabattle bot list")


def common_deadline(connection: Connection) -> int | None:
    """To close the desk is to bring the deadline forward."""
    set_ = contest.settings(connection)
    return min((at for at in (set_.deadline, set_.closed_at) if at is not None), default=None)


def desk_at(at: int, common: int | None, extension: int | None = None) -> Desk:
    """An extension never takes time away."""
    if common is not None and extension is not None and extension > common:
        return Desk(at < extension, extension, extended=True)
    return Desk(common is None or at < common, common)


def desk_of(connection: Connection, bot: str | None = None) -> Desk:
    """As it is for that account, or for all that have no extension."""
    extension = contest.extensions(connection, bot).get(bot) if bot else None
    return desk_at(time_now(connection), common_deadline(connection), extension)


def admit(connection: Connection, bot: str, *, by_organiser: bool) -> Choice:
    """Raises unless the version that plays for the account may be changed now."""
    check_account(connection, bot)
    at, desk = time_now(connection), desk_of(connection, bot)
    if not (desk.open or by_organiser):
        raise ConflictError(
            f"hand-ins closed on {_written(desk.deadline or at)}, so {bot} can neither hand in nor choose "
            "another version. The organiser can give more time"
        )
    return Choice(at, by_organiser)


def set_deadline(connection: Connection, deadline: int | None) -> Desk:
    """One that is still to come opens a desk that was closed."""
    _check_moment(deadline)
    if deadline is not None and deadline > time_now(connection):
        contest.change(connection, closed_at=None)
    contest.change(connection, deadline=deadline)
    return desk_of(connection)


def set_open(connection: Connection, is_open: bool) -> Desk:
    """Opening keeps a deadline that is still to come."""
    at, deadline = time_now(connection), contest.settings(connection).deadline
    if is_open:
        contest.change(connection, closed_at=None, deadline=deadline if deadline and deadline > at else None)
    elif desk_of(connection).open:
        contest.change(connection, closed_at=at)
    return desk_of(connection)


def extend(connection: Connection, bot: str, until: int | None) -> Desk:
    """With None, the account has everybody's deadline again."""
    check_account(connection, bot)
    _check_moment(until)
    common = common_deadline(connection)
    if until is not None:
        if common is None:
            raise ConflictError(f"there is no deadline, so {bot} needs no more time; set a deadline first")
        if until <= common:
            raise InputError(f"more time must end after everybody's deadline, which is {_written(common)}")
    contest.extend(connection, bot, until)
    return desk_of(connection, bot)


def _check_moment(at: int | None) -> None:
    if at is not None and not _EARLIEST <= at < _LATEST:
        raise InputError("a deadline lies in the years 2000 to 2999, and is sent in Unix milliseconds")


def _written(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).strftime("%Y-%m-%d at %H:%M UTC")
