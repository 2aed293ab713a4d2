"""Each contest's sign-up link."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from .database import upsert
from .tables import sign_ups


class SignUp(NamedTuple):
    contest: str
    code: str
    places: int
    approval: bool


def links(connection: Connection) -> dict[str, SignUp]:
    """Give those that work, by contest."""
    return {row.contest: SignUp(*row) for row in connection.execute(select(sign_ups))}


def renew(connection: Connection, link: SignUp) -> None:
    upsert(connection, sign_ups, [link._asdict()])


def revoke(connection: Connection, contest: str) -> None:
    connection.execute(delete(sign_ups).filter_by(contest=contest))


def count_places(connection: Connection, code: str, change: int) -> bool:
    """Change the places left on a link. False if no link has that code by now, or it has too few places."""
    left = sign_ups.c.places + change
    query = update(sign_ups).where(sign_ups.c.code == code, left >= 0)
    return bool(connection.execute(query.values(places=left)).rowcount)
