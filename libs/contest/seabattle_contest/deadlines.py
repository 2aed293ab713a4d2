"""Until when hand-ins are taken, from whom, and which version counts. The time is the database's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection

from seabattle_accounts.registry import find
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import (
    BotName,
)
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError, InputError
from seabattle_formats.moments import zone_named
from seabattle_store import contest, versions
from seabattle_store.database import time_now
from seabattle_store.versions import UNFINISHED, InTime

_EARLIEST, _LATEST = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp() * 1000) for year in (2000, 3000))


@dataclass
class Window:
    """Whether hand-ins are taken. `deadline` is when that ends or ended, and `zone` is where it was set.

    `extended` marks an author's own. After a change, `gone` has the accounts whose versions that now count
    have been pruned.
    """

    open: bool
    deadline: int | None
    extended: bool = False
    zone: str | None = None
    gone: list[str] = field(default_factory=list)


@dataclass
class Deadline:
    """`at` is in Unix milliseconds. Null takes it away."""

    at: int | None


@dataclass
class CommonDeadline(Deadline):
    """`zone` is where it holds, such as `Europe/Helsinki`. Days of more time are counted there."""

    zone: str | None = None


def common_deadline(connection: Connection) -> int | None:
    """Give everybody's deadline. To close hand-ins is to bring it forward."""
    set_ = contest.settings(connection)
    return min((at for at in (set_.deadline, set_.closed_at) if at is not None), default=None)


def window_at(at: int, common: int | None, extension: int | None = None) -> Window:
    """Give the window at that time. An extension never takes time away."""
    if common is not None and extension is not None and extension > common:
        return Window(at < extension, extension, extended=True)
    return Window(common is None or at < common, common)


def window_of(connection: Connection, bot: str | None = None, at: int | None = None) -> Window:
    """Give that account's window, or else everybody's, at that time or now."""
    extension = contest.extensions(connection, bot).get(bot) if bot else None
    window = window_at(at or time_now(connection), common_deadline(connection), extension)
    window.zone = contest.settings(connection).zone
    return window


def passed_deadlines(connection: Connection, accounts: Iterable[str]) -> dict[str, int]:
    """Give the deadline of each of these accounts that can hand in no more."""
    if (common := common_deadline(connection)) is None:
        return {}
    at, extensions = time_now(connection), contest.extensions(connection)
    windows = {account: window_at(at, common, extensions.get(account)) for account in accounts}
    return {account: window.deadline or common for account, window in windows.items() if not window.open}


def check_open(connection: Connection, bot: str, at: int) -> None:
    """Raise unless the account could change the version that plays for it at that time."""
    if not (window := window_of(connection, bot, at)).open:
        raise ConflictError(
            f"hand-ins closed on {_written(window.deadline or at, window.zone)}, so {bot} can neither "
            "hand in nor choose another version. The organiser can give more time"
        )


def record_past_deadlines(connection: Connection) -> None:
    """Call it before a deadline moves or a version is pruned, so that what counted then is kept."""
    at, deadlines = time_now(connection), {"": common_deadline(connection), **contest.extensions(connection)}
    contest.record_past(connection, {whose: due for whose, due in deadlines.items() if due and due <= at})


def counted(connection: Connection, account: str | None = None) -> dict[str, InTime]:
    """Give the version that played at each account's deadline, or with none accepted its last try."""
    return _best(versions.chosen_in_time(connection, common_deadline(connection), account))


def ever_counted(connection: Connection, account: str) -> set[str]:
    """Give the account's versions that count now, or did at any deadline that has passed."""
    then = (_best(versions.chosen_until(connection, account, at)) for at in contest.past(connection, account))
    return {one.version for best in (counted(connection, account), *then) for one, _ in best.values()}


def _best(in_time: list[InTime]) -> dict[str, InTime]:
    def merit(one: InTime) -> tuple[bool, bool]:
        return one.version.status == "accepted", one.version.status in UNFINISHED

    return {one.version.bot: one for one in sorted(in_time, key=merit)}


@use_case("PUT /api/contest/deadline")
async def set_deadline(arena: LocalArena, deadline: CommonDeadline) -> Window:
    """Sets everybody's deadline. One that is still to come also opens hand-ins again."""
    return await _change(arena, _set_deadline, deadline.at, deadline.zone)


@use_case("PUT /api/contest/students/{name}/deadline")
async def extend(arena: LocalArena, name: BotName, until: Deadline) -> Window:
    """Gives one student more time. With null, she has everybody's deadline again."""
    return await _change(arena, _extend, name, until.at)


@use_case("POST /api/contest/open")
async def open_hand_ins(arena: LocalArena) -> Window:
    """Takes hand-ins again. A deadline that is still to come stays."""
    return await _change(arena, _set_open, True)


@use_case("POST /api/contest/close")
async def close_hand_ins(arena: LocalArena) -> Window:
    """Takes no more hand-ins, but from those who have more time."""
    return await _change(arena, _set_open, False)


async def _change(arena: LocalArena, change: Callable[..., Window], *arguments: object) -> Window:
    window = await arena.database.write(change, *arguments)
    window.gone = sorted(bot for bot, one in (await arena.database.read(counted)).items() if one.pruned)
    return window


def _set_deadline(connection: Connection, deadline: int | None, zone: str | None = None) -> Window:
    _check_moment(deadline)
    if zone is not None:
        zone_named(zone)
    record_past_deadlines(connection)
    if deadline is not None and deadline > time_now(connection):
        contest.change(connection, closed_at=None)
    contest.change(connection, deadline=deadline, zone=zone)
    return window_of(connection)


def _set_open(connection: Connection, is_open: bool) -> Window:
    record_past_deadlines(connection)
    at, deadline = time_now(connection), contest.settings(connection).deadline
    if is_open:
        contest.change(connection, closed_at=None, deadline=deadline if deadline and deadline > at else None)
    elif window_of(connection).open:
        contest.change(connection, closed_at=at)
    return window_of(connection)


def _extend(connection: Connection, bot: str, until: int | None) -> Window:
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
    return window_of(connection, bot)


def _check_moment(at: int | None) -> None:
    if at is not None and not _EARLIEST <= at < _LATEST:
        raise InputError("a deadline lies in the years 2000 to 2999, and is sent in Unix milliseconds")


def _written(at: int, zone: str | None) -> str:
    return datetime.fromtimestamp(at / 1000, zone_named(zone or "UTC")).strftime("%Y-%m-%d at %H:%M %Z")
