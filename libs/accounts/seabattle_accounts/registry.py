"""Registered bots: a row each, and on servers a broker user and an inbox."""

import asyncio
import hmac
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from secrets import token_hex
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, true, update

from seabattle_competition.events import MAIN
from seabattle_errors import ConflictError, NotFoundError, SeabattleError
from seabattle_formats.spelling import name_key, words_of
from seabattle_protocol import names
from seabattle_protocol.pseudonyms import is_pseudonym
from seabattle_store import sessions, versions
from seabattle_store.database import Database, lock, notify
from seabattle_store.tables import accounts, connections, reasons

from . import hellos, kinds
from .kinds import ERASED, IS_REGISTERED, REGISTERED, REMOVED
from .passwords import hashed, hashed_for_broker, matches
from .students import DETAILS, PRIVATE, Student, check_details, login_key
from .users import ChangeUser, CutOffUser, DeleteUser, PutUser


class NameTakenError(ConflictError):
    """Its words are for the organiser."""


class Account(NamedTuple):
    name: str
    title: str | None
    cut_off: bool


def _of(contest: str | None) -> ColumnElement[bool]:
    return true() if contest is None else accounts.c.contest == contest


def registered(connection: Connection, contest: str | None = None) -> dict[str, Account]:
    """Give those of one contest, or of all."""
    query = (
        select(accounts.c.name, accounts.c.title, accounts.c.cut_off)
        .where(IS_REGISTERED, _of(contest))
        .order_by(accounts.c.name)
    )
    return {row.name: Account(*row) for row in connection.execute(query)}


def contests_of(connection: Connection) -> dict[str, str]:
    """Give the contest of each registered account."""
    return dict(connection.execute(select(accounts.c.name, accounts.c.contest).where(IS_REGISTERED)).all())


class Standing(NamedTuple):
    """What a connection depends on: it ends when either changes."""

    password_hash: str
    cut_off: bool


def standings(connection: Connection, name: str | None = None) -> dict[str, Standing]:
    """Of one registered account, or of all."""
    query = select(accounts.c.name, accounts.c.password_hash, accounts.c.cut_off).where(IS_REGISTERED)
    rows = connection.execute(query if name is None else query.where(accounts.c.name == name))
    return {found: Standing(stored, cut) for found, stored, cut in rows if stored}


def called(connection: Connection, typed: str, contest: str | None = None) -> list[Row[Any]]:
    """Give the accounts of any kind that have this as their name or their login, in one contest or in any.

    One that has no login goes by its e-mail address.
    """
    # The databases fold case differently, and SQLite only in ASCII.
    key, is_person = login_key(typed), accounts.c.kind.in_((REGISTERED, REMOVED, ERASED))
    rows = connection.execute(
        select(accounts.c.name, func.coalesce(accounts.c.login, accounts.c.email)).where(
            is_person, _of(contest)
        )
    )
    found = [name for name, login in rows if key and key in (name, login_key(login))]
    return list(connection.execute(select(accounts).where(accounts.c.name.in_(found)).order_by("name")))


async def cut_off(database: Database, change_user: ChangeUser, name: str) -> None:
    """Take away a bot's right to write, by any way in, until `bot reset`."""
    if names.BOT_NAME.fullmatch(name):  # A guest's seat has no user, and the gateway paces it.
        flag = update(accounts).where(accounts.c.name == name).values(cut_off=True)
        changed, flagged = change_user(CutOffUser(name)), database.write(lambda c: c.execute(flag))
        for outcome in await asyncio.gather(changed, flagged, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome


def people(connection: Connection, contest: str | None = None) -> dict[str, list[Student]]:
    """Give everybody who has ever had an account, in one contest or in any, by its kind."""
    found: dict[str, list[Student]] = {REGISTERED: [], REMOVED: [], ERASED: []}
    query = select(accounts.c.kind, accounts.c.name, *(accounts.c[field] for field in DETAILS))
    query = query.where(accounts.c.kind.in_(found), _of(contest))
    for kind, *said in connection.execute(query.order_by(accounts.c.name)):
        found[kind].append(Student(*said))
    return found


def of_every_kind(by_kind: Mapping[str, Sequence[Student]]) -> list[Student]:
    return [one for some in by_kind.values() for one in some]


def refusal_of_name(name: str, kind: str) -> NameTakenError:
    """Say why a name that has had an account is given to nobody else."""
    return NameTakenError(
        {
            REMOVED: f"{name} was removed, and keeps the name; `seabattle bot restore {name}` undoes that",
            ERASED: f"{name} was erased, and her games keep the name, so choose another",
        }.get(kind, f"{name} is registered already; `seabattle bot reset {name}` gives a new password")
    ).coded("name_removed" if kind == REMOVED else "name_taken", name=name)


def find(connection: Connection, name: str, *allowed: str) -> Row[Any]:
    """Raise unless the account is registered, or of one of the other kinds that are allowed."""
    row = _row(connection, name) if names.BOT_NAME.fullmatch(name) else None
    if row is None or row.kind not in (REGISTERED, *allowed):
        if row and row.kind == REMOVED:
            raise NotFoundError(f"{name} is removed", see=f"seabattle bot restore {name}")
        erased = ": it was erased for good" if row else ""
        raise NotFoundError(f"no bot named {name[:50]!r} is registered{erased}", see="seabattle bot list")
    return row


def _row(connection: Connection, name: str) -> Row[Any] | None:
    return connection.execute(select(accounts).filter_by(name=name)).first()


def _set(connection: Connection, /, name: str, **values: Any) -> None:
    connection.execute(update(accounts).filter_by(name=name).values(values))


def _hashes(password: str) -> dict[str, str]:
    return {"password_hash": hashed(password), "broker_hash": hashed_for_broker(password)}


def _has_password(row: Row[Any] | None, password: str) -> bool:
    return bool(row and row.kind == REGISTERED and row.password_hash and matches(password, row.password_hash))


def refuse_twin(connection: Connection, student: Student, contest: str) -> None:
    """Raise if two copies of one roster, added at once, have drawn two pseudonyms for her."""
    private = {field: getattr(student, field) for field in PRIVATE}
    if is_pseudonym(student.name) and any(private.values()):
        query = select(accounts.c.name).filter_by(kind=REGISTERED, contest=contest, **private)
        if twin := next(filter(is_pseudonym, connection.scalars(query).all()), None):
            raise refusal_of_name(twin, REGISTERED)


def _add(
    connection: Connection, student: Student, contest: str, password: str, also: Callable[[Connection], None]
) -> bool:
    """False if this very request has made it already."""
    lock(connection, "accounts")
    if row := _row(connection, student.name):
        if _has_password(row, password):
            return False
        raise refusal_of_name(student.name, row.kind)
    also(connection)
    said = vars(student) | _hashes(password)
    connection.execute(insert(accounts).values(kind=REGISTERED, cut_off=False, contest=contest, **said))
    return True


def _describe(connection: Connection, students: Sequence[Student]) -> None:
    for student in students:
        check_details(student)
        known = find(connection, student.name, REMOVED)
        said = {field: getattr(student, field) for field in DETAILS}
        if student.full_name is not None and name_key(student.full_name) != name_key(known.full_name):
            # The parts of her old name must not outlive it.
            said |= {part: said[part] or "" for part in ("given_name", "family_name")}
        if changes := {field: text or None for field, text in said.items() if text is not None}:
            _set(connection, student.name, **changes)


def _change_kind(connection: Connection, name: str, kind: str) -> None:
    versions.lock_account(connection, name)
    if find(connection, name, REMOVED).kind != kind:
        _set(connection, name, kind=kind, cut_off=False)
        sessions.end_all(connection, name)
        connection.execute(delete(connections).filter_by(account=name))
        notify(connection)


def erase(connection: Connection, name: str) -> set[str]:
    """Leave only the name of an account that has been removed. Give its versions' hashes."""
    _erase_mentions(connection, find(connection, name, REMOVED, ERASED))
    emptied = dict.fromkeys((*DETAILS, "password_hash", "broker_hash"))
    _set(connection, name, kind=ERASED, **emptied)
    hellos.forget(connection, [name])
    return versions.erase(connection, name)


def _erase_mentions(connection: Connection, account: Row[Any]) -> None:
    """Delete the reasons that name her, though their acts were for a classmate or for the whole contest."""
    marks = (account.name, account.login, account.full_name, account.roster_id, account.email)
    called_by = [set(words) for mark in marks if (words := words_of(mark or ""))]
    for row in connection.execute(select(reasons).filter_by(contest=account.contest)).all():
        if any(mark <= set(words_of(row.reason)) for mark in called_by):
            connection.execute(delete(reasons).filter_by(contest=row.contest, seq=row.seq))


def broker_hashes(connection: Connection) -> dict[str, str | None]:
    """By registered account. It is None for a password that is older than this column."""
    rows = connection.execute(select(accounts.c.name, accounts.c.broker_hash).where(IS_REGISTERED))
    return {row.name: row.broker_hash for row in rows}


def keep_broker_hashes(connection: Connection, hashes: Mapping[str, str]) -> None:
    for name, broker_hash in hashes.items():
        query = update(accounts).filter_by(name=name, broker_hash=None)
        connection.execute(query.values(broker_hash=broker_hash))


class Registry:
    def __init__(self, database: Database, change_user: ChangeUser, secret: str | None = None) -> None:
        """With a request's `secret`, its passwords follow from that, and are the same if it comes again."""
        self._database = database
        self._change_user = change_user
        self._secret = secret

    def _password(self, name: str) -> str:
        secret = self._secret or token_hex(32)
        return hmac.new(secret.encode(), name.encode(), "sha256").hexdigest()[:32]

    async def add(
        self, student: Student, contest: str = MAIN, also: Callable[[Connection], None] = lambda _: None
    ) -> str:
        """Give the only copy of her password. `also` runs in the transaction that takes the name."""
        names.check_name(name := student.name)
        check_details(student)
        is_new = await self._database.write(_add, student, contest, password := self._password(name), also)
        try:
            await self._put_user(name)
        except BaseException:
            with suppress(SeabattleError):  # So that the same command works again. Else she can be reset.
                await self._database.write(kinds.drop, [name] if is_new else [])
            raise
        return password

    async def recall(self, name: str) -> str | None:
        """Give the password again, if this very request has made it."""
        if not _has_password(await self._database.read(_row, name), password := self._password(name)):
            return None
        await self._put_user(name)  # The first try may have stopped short of this.
        return password

    async def reset(self, name: str) -> str:
        await self._database.read(find, name)
        hashes = _hashes(password := self._password(name))
        # The row comes last, so after a failure half way the same command works again.
        await self._change_user(PutUser(name, hashes["broker_hash"]))
        await self._database.write(_set, name, cut_off=False, **hashes)
        return password

    async def describe(self, students: Sequence[Student]) -> None:
        """Change their details. One that is None stays as it is, and one that is empty is taken away."""
        await self._database.write(_describe, students)

    async def remove(self, name: str) -> None:
        await self._database.read(find, name, REMOVED)
        await self._change_user(DeleteUser(name))
        await self._database.write(_change_kind, name, REMOVED)

    async def restore(self, name: str) -> None:
        """She has her work and her password again."""
        if (await self._database.read(find, name, REMOVED)).kind == REMOVED:
            await self._put_user(name)
            await self._database.write(_change_kind, name, REGISTERED)

    async def _put_user(self, name: str) -> None:
        if broker_hash := (await self._database.read(find, name, REMOVED)).broker_hash:
            await self._change_user(PutUser(name, broker_hash))
