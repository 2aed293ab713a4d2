"""A contest's staff. Their names are private, so its stream knows them by number."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from seabattle_store.database import upsert
from seabattle_store.tables import staff


class Staff(NamedTuple):
    contest: str
    number: int
    name: str
    password_hash: str | None  # None once she is dismissed.

    @property
    def key(self) -> str:
        """Her name in a session. The dots keep it apart from every account's."""
        return f"staff.{self.contest}.{self.number}"


def ever_of(connection: Connection, contest: str) -> list[Staff]:
    """Give all who have ever been of a contest's staff."""
    return [
        Staff(*row) for row in connection.execute(select(staff).filter_by(contest=contest).order_by("number"))
    ]


def serving(connection: Connection) -> list[Staff]:
    """Give the present staff of every contest."""
    query = select(staff).where(staff.c.password_hash.is_not(None)).order_by("contest", "number")
    return [Staff(*row) for row in connection.execute(query)]


def save(connection: Connection, one: Staff) -> None:
    upsert(connection, staff, [one._asdict()])
