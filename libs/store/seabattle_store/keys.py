"""The public keys that the arena has signed with."""

from sqlalchemy import Connection, select

from .database import now, upsert
from .tables import keys


def record(connection: Connection, key: str) -> None:
    upsert(connection, keys, [{"key": key, "used_at": connection.scalar(select(now(connection)))}])


def newest_first(connection: Connection) -> list[str]:
    return list(connection.scalars(select(keys.c.key).order_by(keys.c.used_at.desc())))
