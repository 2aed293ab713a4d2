"""Registered bots: a row each, and on servers a broker user and an inbox."""

import asyncio
from collections.abc import Sequence
from secrets import token_hex
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from seabattle_errors import ConflictError, InputError, NotFoundError
from seabattle_formats.roster import Student
from seabattle_protocol import names
from seabattle_protocol.names import check_name, check_title
from seabattle_store import versions
from seabattle_store.database import Database, insert_into, upsert
from seabattle_store.tables import accounts

from . import kinds
from .kinds import IS_REGISTERED, REGISTERED
from .passwords import hashed, hashed_for_broker
from .users import ChangeUser, CutOffUser, DeleteUser, PutUser

_PRIVATE = ("roster_id", "full_name", "email")


class Account(NamedTuple):
    name: str
    title: str | None
    cut_off: bool


def registered(connection: Connection) -> dict[str, Account]:
    query = (
        select(accounts.c.name, accounts.c.title, accounts.c.cut_off)
        .where(IS_REGISTERED)
        .order_by(accounts.c.name)
    )
    return {row.name: Account(*row) for row in connection.execute(query)}


class Standing(NamedTuple):
    """What a connection depends on: it ends when either changes."""

    password_hash: str
    cut_off: bool


def standings(connection: Connection, name: str | None = None) -> dict[str, Standing]:
    """Of one registered account, or of all."""
    query = select(accounts.c.name, accounts.c.password_hash, accounts.c.cut_off).where(IS_REGISTERED)
    rows = connection.execute(query if name is None else query.where(accounts.c.name == name))
    return {found: Standing(stored, cut) for found, stored, cut in rows if stored}


async def cut_off(database: Database, change_user: ChangeUser, name: str) -> None:
    """Take away a bot's right to write, by any way in, until `bot reset`."""
    if names.BOT_NAME.fullmatch(name):  # A guest's seat has no user, and the gateway paces it.
        flag = update(accounts).where(accounts.c.name == name).values(cut_off=True)
        changed, flagged = change_user(CutOffUser(name)), database.write(lambda c: c.execute(flag))
        for outcome in await asyncio.gather(changed, flagged, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome


def _remove(connection: Connection, name: str) -> None:
    kinds.drop(connection, [name])
    versions.forget(connection, name)


def check_student(student: Student) -> None:
    check_name(student.name)
    check_title(student.title)
    for field in _PRIVATE:
        try:
            check_title(getattr(student, field))
        except InputError:
            raise InputError(
                f"a full name, an id or an address is one line of at most {names.TITLE_CHARACTERS} characters"
            ) from None


def reserve(connection: Connection, student: Student) -> bool:
    """An account with no password yet, for `reset` to give one. False if the name is taken."""
    said = {field: getattr(student, field) for field in ("name", "title", *_PRIVATE)}
    query = insert_into(connection, accounts).values(kind=REGISTERED, cut_off=False, **said)
    return bool(connection.scalar(query.on_conflict_do_nothing().returning(accounts.c.name)))


def _describe(connection: Connection, students: Sequence[Student]) -> None:
    """A roster that lacks a column leaves what an earlier one said."""
    for student in students:
        if said := {field: value for field in _PRIVATE if (value := getattr(student, field))}:
            check_student(student)
            connection.execute(
                update(accounts).where(IS_REGISTERED, accounts.c.name == student.name).values(said)
            )


def students_of(connection: Connection) -> dict[str, dict[str, Any]]:
    """By account: what rosters have said of its owner."""
    query = select(accounts.c.name, *(accounts.c[field] for field in _PRIVATE)).where(IS_REGISTERED)
    return {name: dict(zip(_PRIVATE, said, strict=True)) for name, *said in connection.execute(query)}


class Registry:
    def __init__(self, database: Database, change_user: ChangeUser) -> None:
        self._database = database
        self._change_user = change_user

    async def add(self, name: str, title: str | None = None) -> str:
        """The only copy of the new bot's password."""
        check_name(name)
        check_title(title)
        if name in await self._database.read(registered):
            raise ConflictError(
                f"{name} is registered already; `seabattle bot reset {name}` gives a new password"
            )
        return await self._issue(name, title)

    async def reset(self, name: str) -> str:
        return await self._issue(name, (await self._known(name)).title)

    async def remove(self, name: str) -> None:
        await self._known(name)
        await self._change_user(DeleteUser(name))
        await self._database.write(_remove, name)

    async def describe(self, students: Sequence[Student]) -> None:
        await self._database.write(_describe, students)

    async def _known(self, name: str) -> Account:
        account = (await self._database.read(registered)).get(name)
        if account is None:
            raise NotFoundError(f"no bot named {name[:50]!r} is registered", see="seabattle bot list")
        return account

    async def _issue(self, name: str, title: str | None) -> str:
        # The row comes last, so after a failure half way the same command works again.
        password = token_hex(16)
        await self._change_user(PutUser(name, hashed_for_broker(password)))
        row = {
            "name": name,
            "kind": REGISTERED,
            "title": title,
            "password_hash": hashed(password),
            "cut_off": False,
        }
        await self._database.write(upsert, accounts, [row])
        return password
