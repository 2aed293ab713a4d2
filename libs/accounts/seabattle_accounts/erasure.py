"""Takes an account's work and its owner's details out of the database."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from seabattle_formats.spelling import words_of
from seabattle_store import contests, tables, versions
from seabattle_store.tables import accounts, reasons

from . import hellos
from .kinds import ERASED, REMOVED
from .registry import find
from .students import DETAILS


def erase(connection: Connection, name: str) -> set[str]:
    """Leave only the name of an account that has been removed. Give its versions' hashes."""
    account = find(connection, name, REMOVED, ERASED)
    contest = contests.find(connection, account.contest)
    names_her = _mention_of(account, is_team=name in contest.teams)
    # Their acts may have been for a classmate, or for the whole contest.
    for row in connection.execute(select(reasons).filter_by(contest=account.contest)).all():
        if names_her(row.reason):
            connection.execute(delete(reasons).filter_by(contest=row.contest, seq=row.seq))
    for team in (team for team, members in contest.teams.items() if name in members):
        _erase_from_team(connection, team, account, names_her)
    emptied = dict.fromkeys((*DETAILS, "password_hash", "broker_hash"))
    connection.execute(update(accounts).filter_by(name=name).values(kind=ERASED, challenges=True, **emptied))
    hellos.forget(connection, [name])
    return versions.erase(connection, name)


def _mention_of(account: Row[Any], *, is_team: bool) -> Callable[[str], bool]:
    """A team's label may be a bare number, which any text could have."""
    details = () if is_team else (account.login, account.full_name, account.roster_id, account.email)
    marks = [set(words) for mark in (account.name, *details) if (words := words_of(mark or ""))]
    return lambda text: any(mark <= set(words_of(text)) for mark in marks)


def _erase_from_team(
    connection: Connection, team: str, account: Row[Any], names_her: Callable[[str], bool]
) -> None:
    """Keep its work. But it may be labelled `Ada and Boris`, and a course's site names its files for her."""
    row, own = find(connection, team, REMOVED, ERASED), set(words_of(account.full_name or ""))
    for field in ("full_name", "title"):
        if (text := getattr(row, field)) and (names_her(text) or own.intersection(words_of(text))):
            connection.execute(update(accounts).filter_by(name=team).values({field: None}))
    stored = tables.versions
    for version, filename in connection.execute(
        select(stored.c.version, stored.c.filename).filter_by(account=team)
    ).all():
        if names_her(filename):
            connection.execute(update(stored).filter_by(account=team, version=version).values(filename=""))
