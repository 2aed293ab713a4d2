"""Appoints and dismisses a contest's staff.

They may do in it all that the organiser may, but erase and appoint.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts import staff
from seabattle_accounts.passwords import hashed, matches, new_password
from seabattle_accounts.staff import Staff
from seabattle_accounts.students import login_key
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import StaffChanged
from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_protocol import limits, names
from seabattle_store import contests, sessions
from seabattle_store.contests import Held

_NAME_CHARACTERS = 80
# A history that named one of these would be misread.
_RESERVED = (names.ORGANISER, names.WORKER, "arena", "author")


@dataclass
class StaffName:
    name: str


@dataclass
class StaffMember:
    """The contest's public history knows her by `number`. `password` is given only when it is new."""

    contest: str
    number: int
    name: str
    password: str | None = None


@use_case("GET /api/contest/staff")
async def list_staff(arena: LocalArena, contest: OptionalContest = None) -> list[StaffMember]:
    """A contest's present staff."""
    name = (await arena.database.read(contests.find, contest)).name
    return [StaffMember(*one[:3]) for one in await arena.database.read(staff.serving) if one.contest == name]


@use_case("POST /api/contest/staff", once=True)
async def appoint(arena: LocalArena, who: StaffName, contest: OptionalContest = None) -> StaffMember:
    """Appoints one of the staff, and gives the only copy of her password."""
    name = " ".join(who.name.split())
    if (
        not (0 < len(name) <= _NAME_CHARACTERS and name.isprintable())
        or ":" in name
        or login_key(name) in ("", *_RESERVED)
    ):
        raise InputError(
            f"a name for the staff has 1 to {_NAME_CHARACTERS} characters and no colon, "
            f"and is none of {', '.join(_RESERVED)}"
        ).coded("bad_staff_name", most=_NAME_CHARACTERS)
    return await arena.database.write(_appoint, contest, name, new_password(name, arena.secret))


@use_case("POST /api/contest/staff/password", once=True)
async def reset_staff(arena: LocalArena, who: StaffName, contest: OptionalContest = None) -> StaffMember:
    """Gives one of the staff a new password, and signs her out."""
    return await arena.database.write(_set_password, contest, who.name, new_password(who.name, arena.secret))


@use_case("POST /api/contest/staff/dismissal")
async def dismiss(arena: LocalArena, who: StaffName, contest: OptionalContest = None) -> StaffMember:
    """Takes away her sign-in. What she has done stands, and the history keeps her name."""
    return await arena.database.write(_set_password, contest, who.name, None)


def _called(among: list[Staff], name: str) -> list[Staff]:
    return [one for one in among if login_key(one.name) == login_key(" ".join(name.split()))]


def _appoint(connection: Connection, contest: str | None, name: str, password: str) -> StaffMember:
    held = Held(connection, contest, by="organiser")
    namesakes = _called(staff.ever_of(connection, held.contest.name), name)
    if serving := next((one for one in namesakes if one.password_hash), None):
        if matches(password, serving.password_hash or ""):  # This very request has been here before.
            return StaffMember(*serving[:3], password)
        raise ConflictError(
            f"{serving.name} is of the staff already; `seabattle contest staff reset` gives her a new "
            "password"
        ).coded("staff_already", name=serving.name)
    if (number := len(held.contest.staff) + 1) > limits.STAFF:
        raise ConflictError(f"a contest can appoint staff {limits.STAFF} times")
    held.act(StaffChanged(number))
    staff.save(connection, Staff(held.contest.name, number, name, hashed(password)))
    return StaffMember(held.contest.name, number, name, password)


def _set_password(
    connection: Connection, contest: str | None, name: str, password: str | None
) -> StaffMember:
    """With none, she is dismissed."""
    serves_in = [one.contest for one in _called(staff.serving(connection), name)]
    if contest is None and len(serves_in) > 1:
        raise ConflictError(
            f"{name[:50]} is of the staff of {' and '.join(serves_in)}; say which with --contest NAME"
        )
    held = Held(connection, contest or next(iter(serves_in), None), by="organiser")
    one = next(reversed(_called(staff.ever_of(connection, held.contest.name), name)), None)
    if one is None or (password and not one.password_hash):
        see = f"seabattle contest staff list --contest {held.contest.name}"
        raise NotFoundError(f"{name[:50]!r} is not of the staff of {held.contest.name}", see=see)
    if one.password_hash and not password:
        held.act(StaffChanged(one.number, dismissed=True))
    staff.save(connection, one._replace(password_hash=password and hashed(password)))
    sessions.end_all(connection, one.key)
    return StaffMember(*one[:3], password)
