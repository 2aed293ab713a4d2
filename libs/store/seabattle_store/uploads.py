"""The uploads that are under way. One that began before a deadline holds its account's freeze up."""

from sqlalchemy import Connection, delete, insert, select

from seabattle_protocol import limits

from .database import now
from .tables import uploads

# By then its gateway has died. If it is stored after all, its account is frozen again.
_LONGEST_MS = 1000 * (limits.UPLOAD_GRACE_SECONDS + 30)


def begin(connection: Connection, upload: str, account: str) -> None:
    connection.execute(delete(uploads).where(uploads.c.at < now(connection) - _LONGEST_MS))
    connection.execute(insert(uploads).values(id=upload, account=account, at=now(connection)))


def end(connection: Connection, upload: str) -> None:
    connection.execute(delete(uploads).filter_by(id=upload))


def under_way(connection: Connection) -> dict[str, int]:
    """Give the time at which each account's oldest one began."""
    query = select(uploads.c.account, uploads.c.at).where(uploads.c.at >= now(connection) - _LONGEST_MS)
    return dict(connection.execute(query.order_by(uploads.c.at.desc())).all())
