"""The sign-up link, with which students make their own accounts."""

import hmac
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from secrets import token_hex

from sqlalchemy import Connection

from seabattle_accounts import kinds
from seabattle_accounts.registry import check_student, reserve
from seabattle_errors import ConflictError, InputError, NotFoundError, SeabattleError
from seabattle_formats.roster import Student
from seabattle_protocol import limits, names
from seabattle_store import contest
from seabattle_store.database import Database

PLACES = 200
# Whoever had one of these could pass for the arena.
_RESERVED = (names.ORGANISER, names.WORKER, *names.BUILT_INS)


@dataclass
class Link:
    """`places` counts the accounts that it can still make."""

    code: str
    places: int

    def url(self, web_address: str) -> str:
        return f"{web_address}/#/sign-up/{self.code}"


def current(connection: Connection) -> Link | None:
    set_ = contest.settings(connection)
    return Link(set_.sign_up_code, set_.sign_up_places or 0) if set_.sign_up_code else None


def renew(connection: Connection, places: int) -> Link:
    """The link before it stops working."""
    if not 1 <= places <= limits.SIGN_UP_PLACES:
        raise InputError(f"a sign-up link has 1 to {limits.SIGN_UP_PLACES:,} places")
    link = Link(token_hex(12), places)
    contest.change(connection, sign_up_code=link.code, sign_up_places=places)
    return link


def revoke(connection: Connection) -> None:
    contest.change(connection, sign_up_code=None, sign_up_places=None)


def find(connection: Connection, code: str) -> Link:
    link = current(connection)
    if link is None or not hmac.compare_digest(link.code.encode(), code.encode(errors="replace")):
        raise NotFoundError("this sign-up link is wrong, or the organiser has revoked it")
    return link


async def sign_up(
    database: Database, give_password: Callable[[str], Awaitable[str]], code: str, student: Student
) -> str:
    """Gives the only copy of the new account's password."""
    await database.write(_take_place, code, student)
    try:
        return await give_password(student.name)
    except SeabattleError:
        with suppress(SeabattleError):  # The organiser can then still reset or remove it.
            await database.write(_give_place_back, code, student.name)
        raise


def _take_place(connection: Connection, code: str, student: Student) -> None:
    """The name is taken here, so that of two who ask for it at once only one gets a password."""
    find(connection, code)
    check_student(student)
    if not student.full_name:
        raise InputError("give your full name, which only the organiser sees")
    if not contest.count_places(connection, code, -1):
        raise ConflictError("this sign-up link has no places left; ask the organiser for a new one")
    if student.name in _RESERVED or not reserve(connection, student):
        raise ConflictError(f"the name {student.name} is taken; choose another")


def _give_place_back(connection: Connection, code: str, name: str) -> None:
    kinds.drop(connection, [name])
    contest.count_places(connection, code, 1)
