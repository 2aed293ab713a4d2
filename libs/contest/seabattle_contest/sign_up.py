"""The sign-up link, with which students make their own accounts."""

import hmac
from contextlib import suppress
from dataclasses import dataclass
from secrets import token_hex

from sqlalchemy import Connection

from seabattle_accounts.registry import NameTakenError, of_every_kind, people
from seabattle_accounts.students import Student
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError, InputError, NotFoundError, SeabattleError
from seabattle_protocol import limits, names
from seabattle_store import contests, sign_ups

from .accounts import Password, as_typed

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


@dataclass
class NewLink:
    places: int = PLACES


@use_case("PUT /api/contest/sign-up", once=True)
async def renew_link(arena: LocalArena, wanted: NewLink, contest: OptionalContest = None) -> Link:
    """Makes a sign-up link, in place of any before it."""
    if not 1 <= wanted.places <= limits.SIGN_UP_PLACES:
        raise InputError(f"a sign-up link has 1 to {limits.SIGN_UP_PLACES:,} places")
    return await arena.database.write(
        _renew, contest, Link((arena.secret or token_hex(12))[:24], wanted.places)
    )


@use_case("DELETE /api/contest/sign-up")
async def revoke_link(arena: LocalArena, contest: OptionalContest = None) -> None:
    """Revokes the sign-up link. The accounts that it made stay."""
    await arena.database.write(sign_ups.revoke, (await arena.database.read(contests.find, contest)).name)


@use_case("GET /api/sign-up/{code}")
async def check_link(arena: LocalArena, code: str) -> Link:
    """Whether the link works, and how many places it has left."""
    return await arena.database.read(_find, code)


def current(connection: Connection, contest: str) -> Link | None:
    link = sign_ups.links(connection).get(contest)
    return link and Link(link.code, link.places)


def _renew(connection: Connection, contest: str | None, link: Link) -> Link:
    name = contests.find(connection, contest).name
    if (made := current(connection, name)) and made.code == link.code:
        return made
    sign_ups.renew(connection, sign_ups.SignUp(name, link.code, link.places))
    return link


def _find(connection: Connection, code: str) -> Link:
    for link in sign_ups.links(connection).values():
        if hmac.compare_digest(link.code.encode(), code.encode(errors="replace")):
            return Link(link.code, link.places)
    raise NotFoundError("this sign-up link is wrong, or the organiser has revoked it")


def _has_account(connection: Connection, student: Student) -> bool:
    def marks(one: Student) -> set[str]:
        return {text.casefold() for text in (one.roster_id, one.email) if text}

    return any(marks(student) & marks(one) for one in of_every_kind(people(connection)))


@use_case("POST /api/sign-up/{code}", once=True)
async def sign_up(arena: LocalArena, code: str, person: Student) -> Password:
    """Makes an account, which needs a `full_name`, and gives the only copy of its password."""
    student = as_typed(person)
    if not student.full_name:
        raise InputError("give your full name, which only the organiser sees")
    has_place = False

    def take_place(connection: Connection) -> None:
        nonlocal has_place
        _find(connection, code)
        if _has_account(connection, student):
            raise InputError(
                "this id or address has an account already; ask the organiser for a new password"
            )
        if not (has_place := sign_ups.count_places(connection, code, -1)):
            raise ConflictError("this sign-up link has no places left; ask the organiser for a new one")

    try:
        if student.name in _RESERVED:
            raise NameTakenError
        return Password(student.name, await arena.registry.add(student, take_place))
    except NameTakenError:
        raise ConflictError(f"the name {student.name} is taken; choose another") from None
    except SeabattleError:
        if has_place:
            with suppress(SeabattleError):
                await arena.database.write(sign_ups.count_places, code, 1)
        raise
