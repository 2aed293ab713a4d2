"""What the organiser has set: the deadline, extensions, and the sign-up link."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from .database import insert_into, upsert
from .tables import accounts, contest, past_deadlines


class Settings(NamedTuple):
    deadline: int | None = None
    closed_at: int | None = None
    sign_up_code: str | None = None
    sign_up_places: int | None = None
    zone: str | None = None


def settings(connection: Connection) -> Settings:
    row = connection.execute(select(*(contest.c[name] for name in Settings._fields))).first()
    return Settings(*row or ())


def change(connection: Connection, /, **values: int | str | None) -> None:
    upsert(connection, contest, [{"id": 1, **values}])


def count_places(connection: Connection, code: str, change: int) -> bool:
    """Change the places left on the sign-up link. False if it has another code by now, or too few places."""
    left = contest.c.sign_up_places + change
    query = update(contest).where(contest.c.sign_up_code == code, left >= 0)
    return bool(connection.execute(query.values(sign_up_places=left)).rowcount)


def extensions(connection: Connection, account: str | None = None) -> dict[str, int]:
    """Give the extension of one account, or of all."""
    query = select(accounts.c.name, accounts.c.extension).where(accounts.c.extension.is_not(None))
    rows = connection.execute(query if account is None else query.filter_by(name=account))
    return {row.name: row.extension for row in rows}


def extend(connection: Connection, account: str, until: int | None) -> None:
    connection.execute(update(accounts).filter_by(name=account).values(extension=until))


def record_past(connection: Connection, deadlines: Mapping[str, int]) -> None:
    """Record deadlines that have passed, by account, or under "" for everybody."""
    if rows := [{"account": account, "at": at} for account, at in sorted(deadlines.items())]:
        connection.execute(insert_into(connection, past_deadlines).on_conflict_do_nothing(), rows)


def past(connection: Connection, account: str) -> list[int]:
    query = select(past_deadlines.c.at).where(past_deadlines.c.account.in_(("", account)))
    return list(connection.scalars(query))
