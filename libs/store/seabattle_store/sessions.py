"""Who is signed in on the page.

A signed cookie could not be taken back when she signs out, so a session is a row.
"""

from sqlalchemy import Connection, delete, insert, select

from .database import now
from .tables import sessions

_OF_ONE_NAME = 100


def begin(connection: Connection, session: str, name: str, seconds: int) -> None:
    """Store a session. Those that have lapsed give way, and so do the oldest of a name that has too many."""
    newest = select(sessions.c.id).filter_by(name=name).order_by(sessions.c.expires.desc())
    crowded = (sessions.c.name == name) & sessions.c.id.not_in(newest.limit(_OF_ONE_NAME - 1))
    connection.execute(delete(sessions).where(crowded | (sessions.c.expires < now(connection))))
    connection.execute(
        insert(sessions).values(id=session, name=name, expires=now(connection) + 1000 * seconds)
    )


def is_open(connection: Connection, session: str) -> bool:
    query = select(sessions.c.id).where(sessions.c.id == session, sessions.c.expires >= now(connection))
    return connection.scalar(query) is not None


def end(connection: Connection, session: str) -> None:
    connection.execute(delete(sessions).filter_by(id=session))


def end_all(connection: Connection, name: str) -> None:
    connection.execute(delete(sessions).filter_by(name=name))
