"""The sign-up link, with which students make their own accounts."""

import hmac
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from secrets import token_hex
from typing import Annotated

from sqlalchemy import Connection

from seabattle_accounts import kinds
from seabattle_accounts.kinds import REGISTERED, WAITING
from seabattle_accounts.registry import NameTakenError, applicants, of_every_kind, people
from seabattle_accounts.students import Student, check_details
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalContest
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import Actor, DeedNoted
from seabattle_errors import ConflictError, InputError, NotFoundError, SeabattleError
from seabattle_protocol import limits, names
from seabattle_store import contests, sign_ups

from .accounts import Password, as_typed
from .freezing import record_accounts
from .students import RESERVED, add_under_pseudonym

PLACES = 200


@dataclass
class Link:
    """`places` counts the accounts that it can still make. With `approval`, each waits for the staff's."""

    code: str
    places: int
    approval: bool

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
    """`name` is her account's. She can also sign in with her `login`, if she has one.

    While she is `waiting` for approval, her password does not work.
    """

    login: str | None
    waiting: bool


@dataclass
class NewLink:
    places: int = PLACES
    approval: bool = False


@dataclass
class Decision:
    """Those of the `names` that have been decided already are passed over."""

    names: list[str]
    approved: bool


@use_case("PUT /api/contest/sign-up", once=True)
async def renew_link(arena: LocalArena, wanted: NewLink, contest: OptionalContest = None) -> Link:
    """Makes a sign-up link, in place of any before it."""
    if not 1 <= wanted.places <= limits.SIGN_UP_PLACES:
        raise InputError(f"a sign-up link has 1 to {limits.SIGN_UP_PLACES:,} places")
    return await arena.database.write(
        _renew,
        contest,
        arena.actor,
        Link((arena.secret or token_hex(12))[:24], wanted.places, wanted.approval),
    )


@use_case("DELETE /api/contest/sign-up")
async def revoke_link(arena: LocalArena, contest: OptionalContest = None) -> None:
    """Revokes the sign-up link. The accounts that it made stay."""

    def revoke(connection: Connection) -> None:
        if current(connection, (held := contests.Held(connection, contest, by=arena.actor)).contest.name):
            held.act(DeedNoted("link_revoked"))
            sign_ups.revoke(connection, held.contest.name)

    await arena.database.write(revoke)


@use_case("GET /api/contest/applicants")
async def list_applicants(arena: LocalArena, contest: OptionalContest = None) -> list[Student]:
    """Those who have signed up, and wait for approval."""
    return await arena.database.read(applicants, (await arena.database.read(contests.find, contest)).name)


@use_case("POST /api/contest/applicants")
async def decide(
    arena: LocalArena, decision: Annotated[Decision, Body(64 * 1024)], contest: OptionalContest = None
) -> list[Student]:
    """Approves or refuses them, and gives those that it did.

    One who is refused is deleted, and may try again.
    """
    own = (await arena.database.read(contests.find, contest)).name
    decided = [one for one in await arena.database.read(applicants, own) if one.name in decision.names]
    for one in decided:
        if decision.approved:
            await arena.registry.let_in(one.name, WAITING, arena.actor)
        else:
            await arena.database.write(_refuse, own, arena.actor, one.name)
    return decided


def _refuse(connection: Connection, contest: str, by: Actor, name: str) -> None:
    held = contests.Held(connection, contest, by=by)
    if any(one.name == name for one in applicants(connection, contest)):
        kinds.drop(connection, [name])
        held.act(DeedNoted("sign_up_refused"))  # Her name has never been public.
        if link := current(connection, contest):
            sign_ups.count_places(connection, link.code, 1)


@use_case("GET /api/sign-up/{code}")
async def check_link(arena: LocalArena, code: str) -> Invitation:
    """Whether the link works, which contest it is for, and how many places it has left."""
    return await arena.database.read(_find, code)


def current(connection: Connection, contest: str) -> Link | None:
    link = sign_ups.links(connection).get(contest)
    return link and Link(*link[1:])


def _renew(connection: Connection, contest: str | None, by: Actor, link: Link) -> Link:
    name = (held := contests.Held(connection, contest, by=by)).contest.name
    if (made := current(connection, name)) and made.code == link.code:
        return made
    held.act(DeedNoted("link_made"))
    sign_ups.renew(connection, sign_ups.SignUp(name, link.code, link.places, link.approval))
    return link


def _find(connection: Connection, code: str) -> Invitation:
    for link in sign_ups.links(connection).values():
        if hmac.compare_digest(link.code.encode(), code.encode(errors="replace")):
            contest = contests.find(connection, link.contest)
            return Invitation(*link[1:], contest.name, contest.title, contest.has_points)
    raise NotFoundError("this sign-up link is wrong, or the organiser has revoked it").coded("wrong_link")


def _has_account(connection: Connection, student: Student, contest: str) -> bool:
    """Logins are not compared, since a refusal would tell her that a classmate has that one."""

    def marks(one: Student) -> set[str]:
        return {text.casefold() for text in (one.roster_id, one.email) if text}

    known = *of_every_kind(people(connection, contest)), *applicants(connection, contest)
    return any(marks(student) & marks(one) for one in known)


def _newcomer(person: Student, *, private_names: bool) -> Student:
    """Take from the form what she may say of herself."""
    student = replace(as_typed(person), login=None, canvas_id=None, team=None)
    if not student.full_name:
        raise InputError("give your full name, which only the organiser sees").coded("full_name_needed")
    if private_names:
        login = (person.login or person.name).strip()
        if not login or ":" in login or len(login.split()) > 1:  # A colon would end it in a URL.
            raise InputError("a login is one word, with no colon").coded("bad_login")
        student = replace(student, name="", login=login, title=None)
    else:
        names.check_name(student.name)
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
        made = await _add(arena, student, link.contest, take_place, WAITING if link.approval else REGISTERED)
    except SeabattleError:
        if has_place:
            with suppress(SeabattleError):
                await arena.database.write(sign_ups.count_places, code, 1)
        raise
    with suppress(SeabattleError):  # Her password must not be lost over it, and the director catches up.
        await arena.database.write(record_accounts, made.name, "author")
    return SignedUp(made.name, made.password, student.login, link.approval)


async def _add(
    arena: LocalArena, student: Student, contest: str, also: Callable[[Connection], None], kind: str
) -> Password:
    if not student.name:
        return await add_under_pseudonym(arena, student, contest, also, kind)
    if student.name not in (*RESERVED, *names.BUILT_INS):
        with suppress(NameTakenError):
            return Password(student.name, await arena.registry.add(student, contest, also, kind))
    raise ConflictError(f"the name {student.name} is taken; choose another").coded(
        "name_taken", name=student.name
    )
