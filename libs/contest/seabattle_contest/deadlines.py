"""The desk is where hand-ins are taken: whether it is open, and until when for whom.

Each function is one transaction, and tells the time by the database's clock.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection

from seabattle_accounts.registry import find
from seabattle_errors import ConflictError, InputError
from seabattle_formats.moments import zone_named
from seabattle_store import contest
from seabattle_store.database import time_now

_EARLIEST, _LATEST = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp() * 1000) for year in (2000, 3000))


@dataclass
class Desk:
    """`deadline` is when it closes or closed, in Unix milliseconds, and `zone` is where it was set.

    `extended` marks an author's own. After a change, `gone` has the accounts whose versions that now count
    have been pruned.
    """

    open: bool
    deadline: int | None
    extended: bool = False
    zone: str | None = None
    gone: list[str] = field(default_factory=list)


def common_deadline(connection: Connection) -> int | None:
    """To close the desk is to bring the deadline forward."""
    set_ = contest.settings(connection)
    return min((at for at in (set_.deadline, set_.closed_at) if at is not None), default=None)


def desk_at(at: int, common: int | None, extension: int | None = None) -> Desk:
    """An extension never takes time away."""
    if common is not None and extension is not None and extension > common:
        return Desk(at < extension, extension, extended=True)
    return Desk(common is None or at < common, common)


def desk_of(connection: Connection, bot: str | None = None, at: int | None = None) -> Desk:
    """As it is for that account, or for all that have no extension, at that time or now."""
    extension = contest.extensions(connection, bot).get(bot) if bot else None
    desk = desk_at(at or time_now(connection), common_deadline(connection), extension)
    desk.zone = contest.settings(connection).zone
    return desk


def check_open(connection: Connection, bot: str, at: int) -> None:
    """Raise unless the account could change the version that plays for it at that time."""
    if not (desk := desk_of(connection, bot, at)).open:
        raise ConflictError(
            f"hand-ins closed on {_written(desk.deadline or at, desk.zone)}, so {bot} can neither hand in "
            "nor choose another version. The organiser can give more time"
        )


def record_past_deadlines(connection: Connection) -> None:
    """Call it before a deadline moves or a version is pruned, so that what counted then is kept."""
    at, deadlines = time_now(connection), {"": common_deadline(connection), **contest.extensions(connection)}
    contest.record_past(connection, {whose: due for whose, due in deadlines.items() if due and due <= at})


def set_deadline(connection: Connection, deadline: int | None, zone: str | None = None) -> Desk:
    """Set the deadline. One that is still to come also opens hand-ins again."""
    _check_moment(deadline)
    if zone is not None:
        zone_named(zone)
    record_past_deadlines(connection)
    if deadline is not None and deadline > time_now(connection):
        contest.change(connection, closed_at=None)
    contest.change(connection, deadline=deadline, zone=zone)
    return desk_of(connection)


def set_open(connection: Connection, is_open: bool) -> Desk:
    """Opening keeps a deadline that is still to come."""
    record_past_deadlines(connection)
    at, deadline = time_now(connection), contest.settings(connection).deadline
    if is_open:
        contest.change(connection, closed_at=None, deadline=deadline if deadline and deadline > at else None)
    elif desk_of(connection).open:
        contest.change(connection, closed_at=at)
    return desk_of(connection)


def extend(connection: Connection, bot: str, until: int | None) -> Desk:
    """With None, the account has everybody's deadline again."""
    find(connection, bot)
    _check_moment(until)
    record_past_deadlines(connection)
    common = common_deadline(connection)
    if until is not None:
        if common is None:
            raise ConflictError(f"there is no deadline, so {bot} needs no more time; set a deadline first")
        if until <= common:
            due = _written(common, contest.settings(connection).zone)
            raise InputError(f"more time must end after everybody's deadline, which is {due}")
    contest.extend(connection, bot, until)
    return desk_of(connection, bot)


def _check_moment(at: int | None) -> None:
    if at is not None and not _EARLIEST <= at < _LATEST:
        raise InputError("a deadline lies in the years 2000 to 2999, and is sent in Unix milliseconds")


def _written(at: int, zone: str | None) -> str:
    return datetime.fromtimestamp(at / 1000, zone_named(zone or "UTC")).strftime("%Y-%m-%d at %H:%M %Z")
