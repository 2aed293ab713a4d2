"""Registered bots: a row each, and on servers a broker user and an inbox."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, true, update

from seabattle_competition.contest.events import AccountsChanged, Actor
from seabattle_competition.events import MAIN
from seabattle_errors import ConflictError, NotFoundError, SeabattleError
from seabattle_formats.spelling import name_key
from seabattle_protocol import names
from seabattle_protocol.pseudonyms import is_pseudonym, new_pseudonym
from seabattle_store import contests, sessions, versions
from seabattle_store.database import Database, lock, notify
from seabattle_store.tables import accounts, connections

from . import kinds
from .kinds import ERASED, IS_REGISTERED, REGISTERED, REMOVED, WAITING
from .passwords import hashed, hashed_for_broker, matches, new_password
from .students import DETAILS, PRIVATE, Student, check_details, login_key, team_key
from .users import ChangeUser, CutOffUser, DeleteUser, PutUser

_OF_AUTHORS = (REGISTERED, REMOVED, ERASED, WAITING)
_DETAILED = select(accounts.c.kind, accounts.c.name, *(accounts.c[field] for field in DETAILS)).order_by(
    "name"
)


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


def contests_among(connection: Connection, wanted: Collection[str]) -> dict[str, str]:
    """Give the contest of each of these that is an account, whatever has become of it."""
    query = select(accounts.c.name, accounts.c.contest).where(accounts.c.kind.in_(_OF_AUTHORS))
    return dict(
        connection.execute(
            query.where(accounts.c.name.in_([*filter(names.BOT_NAME.fullmatch, wanted)]))
        ).all()
    )


def full_names(connection: Connection, contest: str) -> dict[str, str | None]:
    return dict(connection.execute(select(accounts.c.name, accounts.c.full_name).where(_of(contest))).all())


def taken_names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(accounts.c.name).where(accounts.c.kind.in_(_OF_AUTHORS))))


def names_by_kind(connection: Connection, contest: str) -> defaultdict[str, set[str]]:
    found = defaultdict[str, set[str]](set)
    for name, kind in connection.execute(select(accounts.c.name, accounts.c.kind).where(_of(contest))):
        found[kind].add(name)
    return found


class Standing(NamedTuple):
    """What a person's connection depends on: it ends when any of this changes."""

    person: str  # Her own account.
    account: str  # The one that she acts as: her team's, or else her own.
    password_hash: str
    cut_off: bool


def standings(connection: Connection, wanted: Collection[str] | None = None) -> dict[str, Standing]:
    """Of some registered people, or of all."""
    team_of = contests.team_of(connection)
    query = select(accounts.c.name, accounts.c.password_hash, accounts.c.cut_off).where(IS_REGISTERED)
    if wanted is not None:
        query = query.where(accounts.c.name.in_({*wanted, *(team_of.get(one, one) for one in wanted)}))
    rows = {row.name: row for row in connection.execute(query)}
    return {
        name: Standing(name, acting.name, row.password_hash, acting.cut_off)
        for name, row in rows.items()
        if row.password_hash and (acting := rows.get(team_of.get(name, name)))
    }


def called(connection: Connection, typed: str, contest: str | None = None) -> list[Row[Any]]:
    """Give the accounts of any kind that have this as their name or their login, in one contest or in any.

    One that has no login goes by its e-mail address, and a team by its label.
    """
    # The databases fold case differently, and SQLite only in ASCII.
    key, label, teams = login_key(typed), team_key(typed), contests.teams(connection)
    query = select(accounts.c.name, func.coalesce(accounts.c.login, accounts.c.email), accounts.c.full_name)
    found = [
        name
        for name, login, full_name in connection.execute(
            query.where(accounts.c.kind.in_(_OF_AUTHORS), _of(contest))
        )
        if (key and key in (name, login_key(login)))
        or (name in teams and label and label == team_key(full_name))
    ]
    return list(connection.execute(select(accounts).where(accounts.c.name.in_(found)).order_by("name")))


async def cut_off(database: Database, change_user: ChangeUser, name: str) -> None:
    """Take away a bot's right to write, by any way in, until `bot reset`."""

    def flag(connection: Connection) -> bool:
        _set(connection, name, cut_off=True)
        return name in contests.teams(connection)

    if names.BOT_NAME.fullmatch(name):  # A guest's seat has no user, and the gateway paces it.
        changed, is_team = await asyncio.gather(
            change_user(CutOffUser(name)), database.write(flag), return_exceptions=True
        )
        # A team has no user on the broker to be changed.
        for outcome in () if is_team is True else (changed, is_team):
            if isinstance(outcome, BaseException):
                raise outcome


def people(connection: Connection, contest: str | None = None) -> dict[str, list[Student]]:
    """Give everybody who has ever had an account, in one contest or in any, by its kind. A team is nobody."""
    found: dict[str, list[Student]] = {REGISTERED: [], REMOVED: [], ERASED: []}
    teams, team_of = contests.teams(connection), contests.team_of(connection)
    rows = connection.execute(_DETAILED.where(accounts.c.kind.in_(found), _of(contest))).all()
    labels = {row.name: row.full_name or row.name for row in rows if row.name in teams}
    for kind, name, *said in rows:
        if name not in teams:
            found[kind].append(
                replace(
                    Student(name, *said), team=None if kind == ERASED else labels.get(team_of.get(name, ""))
                )
            )
    return found


def applicants(connection: Connection, contest: str) -> list[Student]:
    """Give those who have signed up, and wait for approval."""
    rows = connection.execute(_DETAILED.where(accounts.c.kind == WAITING, _of(contest)))
    return [Student(*row[1:]) for row in rows]


def of_every_kind(by_kind: Mapping[str, Sequence[Student]]) -> list[Student]:
    return [one for some in by_kind.values() for one in some]


def refusal_of_name(name: str, kind: str) -> NameTakenError:
    """Say why a name that has had an account is given to nobody else."""
    return NameTakenError(
        {
            REMOVED: f"{name} was removed, and keeps the name; `seabattle bot restore {name}` undoes that",
            ERASED: f"{name} was erased, and her games keep the name, so choose another",
            WAITING: f"{name} has signed up, and waits for approval; see `seabattle contest applicants`",
        }.get(kind, f"{name} is registered already; `seabattle bot reset {name}` gives a new password")
    ).coded("name_removed" if kind == REMOVED else "name_taken", name=name)


def find(connection: Connection, name: str, *allowed: str) -> Row[Any]:
    """Raise unless the account is registered, or of one of the other kinds that are allowed."""
    row = _row(connection, name) if names.BOT_NAME.fullmatch(name) else None
    if row is None or row.kind not in (REGISTERED, *allowed):
        if row and row.kind == REMOVED:
            raise NotFoundError(f"{name} is removed", see=f"seabattle bot restore {name}")
        if row and row.kind == WAITING:
            raise NotFoundError(f"{name} waits for approval", see=f"seabattle contest approve {name}")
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
    stored = row.password_hash if row and row.kind in (REGISTERED, WAITING) else None
    return bool(stored and matches(password, stored))


def refuse_twin(connection: Connection, student: Student, contest: str) -> None:
    """Raise if two copies of one roster, added at once, have drawn two pseudonyms for her."""
    private = {field: getattr(student, field) for field in PRIVATE}
    if is_pseudonym(student.name) and any(private.values()):
        query = select(accounts.c.name).filter_by(kind=REGISTERED, contest=contest, **private)
        if twin := next(filter(is_pseudonym, connection.scalars(query).all()), None):
            raise refusal_of_name(twin, REGISTERED)


def _add(
    connection: Connection,
    student: Student,
    contest: str,
    kind: str,
    password: str,
    also: Callable[[Connection], None],
) -> bool:
    """False if this very request has made it already."""
    lock(connection, "accounts")
    if row := _row(connection, student.name):
        if _has_password(row, password):
            return False
        raise refusal_of_name(student.name, row.kind)
    also(connection)
    _insert(connection, student, contest, kind, _hashes(password))
    return True


def _insert(
    connection: Connection, student: Student, contest: str, kind: str, hashes: Mapping[str, str]
) -> None:
    said = {field: getattr(student, field) for field in ("name", *DETAILS)}
    connection.execute(insert(accounts).values(kind=kind, cut_off=False, contest=contest, **said, **hashes))


def add_team(connection: Connection, contest: str, label: str) -> str:
    """Make a team's account, and give its pseudonym. It has no password, since each member has her own."""
    lock(connection, "accounts")
    name = new_pseudonym(set(taken_names(connection)))
    _insert(connection, Student(name, full_name=label), contest, REGISTERED, {})
    return name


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


def _change_kind(connection: Connection, name: str, kind: str, by: Actor | None) -> None:
    """With nobody that it is `by`, the caller has the contest record it."""
    held = contests.Held(connection, contests.name_of(connection, name), by=by or "arena")
    versions.lock_account(connection, name)
    if find(connection, name, REMOVED, WAITING).kind != kind:
        if by and (kind == REGISTERED) != (name in held.contest.accounts):
            held.act(
                AccountsChanged(added=(name,)) if kind == REGISTERED else AccountsChanged(removed=(name,))
            )
        _set(connection, name, kind=kind, cut_off=False)
        sessions.end_all(connection, name)
        connection.execute(delete(connections).filter_by(account=name))
        notify(connection, "director")


def _set_password(connection: Connection, name: str, hashes: Mapping[str, str]) -> None:
    _set(connection, name, cut_off=False, **hashes)
    if team := contests.team_of(connection).get(name):
        _set(connection, team, cut_off=False)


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
        return new_password(name, self._secret)

    async def add(
        self,
        student: Student,
        contest: str = MAIN,
        also: Callable[[Connection], None] = lambda _: None,
        kind: str = REGISTERED,
    ) -> str:
        """Give the only copy of her password. `also` runs in the transaction that takes the name."""
        names.check_name(name := student.name)
        check_details(student)
        is_new = await self._database.write(
            _add, student, contest, kind, password := self._password(name), also
        )
        if kind == WAITING:
            return password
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

    async def reset(self, name: str, password: str | None = None) -> str:
        """Give her this password, or else a new one. It also lets her and her team back in after a flood."""
        await self._database.read(find, name)
        hashes = _hashes(password := password or self._password(name))
        # The row comes last, so after a failure half way the same command works again.
        await self._change_user(PutUser(name, hashes["broker_hash"]))
        await self._database.write(_set_password, name, hashes)
        return password

    async def describe(self, students: Sequence[Student]) -> None:
        """Change their details. One that is None stays as it is, and one that is empty is taken away."""
        await self._database.write(_describe, students)

    async def remove(self, name: str, by: Actor | None = None) -> None:
        await self._database.read(find, name, REMOVED)
        await self._change_user(DeleteUser(name))
        await self._database.write(_change_kind, name, REMOVED, by)

    async def let_in(self, name: str, kind: str, by: Actor | None = None) -> None:
        """Restore one that was removed, with her work and her password, or approve one that is waiting."""
        if (await self._database.read(find, name, kind)).kind == kind:
            await self._put_user(name)
            await self._database.write(_change_kind, name, REGISTERED, by)

    async def _put_user(self, name: str) -> None:
        if broker_hash := (await self._database.read(find, name, REMOVED, WAITING)).broker_hash:
            await self._change_user(PutUser(name, broker_hash))
