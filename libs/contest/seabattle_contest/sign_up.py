"""The sign-up link, with which students make their own accounts."""

import hmac
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from secrets import token_hex

from sqlalchemy import Connection

from seabattle_accounts.registry import NameTakenError, of_every_kind, people
from seabattle_accounts.students import Student, check_details
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError, InputError, NotFoundError, SeabattleError
from seabattle_protocol import limits, names
from seabattle_store import contests, sign_ups

from .accounts import Password, as_typed
from .freezing import record_accounts
from .students import RESERVED, add_under_pseudonym

PLACES = 200


@dataclass
class Link:
    """`places` counts the accounts that it can still make."""

    code: str
    places: int

    def url(self, web_address: str) -> str:
        return f"{web_address}/#/sign-up/{self.code}"


@dataclass
class Invitation(Link):
    """With `private_names`, the name that she types is a private login, and her account gets a pseudonym."""

    contest: str
    title: str | None
    private_names: bool


@dataclass
class SignedUp(Password):
    """`name` is her account's. She can also sign in with her `login`, if she has one."""

    login: str | None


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
async def check_link(arena: LocalArena, code: str) -> Invitation:
    """Whether the link works, which contest it is for, and how many places it has left."""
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


def _find(connection: Connection, code: str) -> Invitation:
    for link in sign_ups.links(connection).values():
        if hmac.compare_digest(link.code.encode(), code.encode(errors="replace")):
            contest = contests.find(connection, link.contest)
            return Invitation(link.code, link.places, contest.name, contest.title, contest.has_points)
    raise NotFoundError("this sign-up link is wrong, or the organiser has revoked it").coded("wrong_link")


def _has_account(connection: Connection, student: Student, contest: str) -> bool:
    """Logins are not compared, since a refusal would tell her that a classmate has that one."""

    def marks(one: Student) -> set[str]:
        return {text.casefold() for text in (one.roster_id, one.email) if text}

    return any(marks(student) & marks(one) for one in of_every_kind(people(connection, contest)))


def _newcomer(person: Student, *, private_names: bool) -> Student:
    """Take from the form what she may say of herself."""
    student = replace(as_typed(person), login=None, canvas_id=None)
    if not student.full_name:
        raise InputError("give your full name, which only the organiser sees").coded("full_name_needed")
    if private_names:
        login = (person.login or person.name).strip()
        if not login or ":" in login or len(login.split()) > 1:  # A colon would end it in a URL.
            raise InputError("a login is one word, with no colon").coded("bad_login")
        student = replace(student, name="", login=login, title=None)
    else:
        try:
            names.check_name(student.name)
        except InputError as error:
            raise error.coded("bad_name", name=student.name[:50]) from None
    try:
        check_details(student)
    except InputError as error:
        raise error.coded("bad_details", most=names.TITLE_CHARACTERS) from None
    return student


@use_case("POST /api/sign-up/{code}", once=True)
async def sign_up(arena: LocalArena, code: str, person: Student) -> SignedUp:
    """Makes an account in the link's contest, and gives the only copy of its password.

    It needs a `full_name`. In a contest with points, `name` is kept as her private login, and the answer
    has her pseudonym.
    """
    link = await check_link(arena, code)
    student, has_place = _newcomer(person, private_names=link.private_names), False

    def take_place(connection: Connection) -> None:
        nonlocal has_place
        _find(connection, code)
        if _has_account(connection, student, link.contest):
            raise InputError(
                "this id or address has an account already; ask the organiser for a new password"
            ).coded("has_account")
        if not (has_place := sign_ups.count_places(connection, code, -1)):
            raise ConflictError(
                "this sign-up link has no places left; ask the organiser for a new one"
            ).coded("no_places")

    try:
        made = await _add(arena, student, link.contest, take_place)
    except SeabattleError:
        if has_place:
            with suppress(SeabattleError):
                await arena.database.write(sign_ups.count_places, code, 1)
        raise
    with suppress(SeabattleError):  # Her password must not be lost over it, and the director catches up.
        await arena.database.write(record_accounts, made.name, "author")
    return SignedUp(made.name, made.password, student.login)


async def _add(
    arena: LocalArena, student: Student, contest: str, also: Callable[[Connection], None]
) -> Password:
    if not student.name:
        return await add_under_pseudonym(arena, student, contest, also)
    if student.name not in (*RESERVED, *names.BUILT_INS):
        with suppress(NameTakenError):
            return Password(student.name, await arena.registry.add(student, contest, also))
    raise ConflictError(f"the name {student.name} is taken; choose another").coded(
        "name_taken", name=student.name
    )
