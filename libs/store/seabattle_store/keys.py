"""The public keys that the arena has signed with. Only the newest may sign."""

from sqlalchemy import Connection, func, select

from seabattle_errors import CommandError

from .database import lock, time_now, upsert
from .tables import keys


class WrongKeyError(CommandError):
    """This process lacks the arena's key. Waiting will not help."""


def newest_first(connection: Connection) -> list[str]:
    return list(connection.scalars(select(keys.c.key).order_by(keys.c.used_at.desc())))


def check(connection: Connection, key: str | None) -> None:
    """Raise unless the arena has this key, or none yet."""
    if (known := newest_first(connection)) and known[0] != key:
        raise WrongKeyError(
            f"this arena signs with the key {known[0][:12]}…, and this process has "
            f"{f'the key {key[:12]}…' if key else 'none'}. Set SEABATTLE_SIGNING_KEY to the arena's, or put "
            "its signing.key back in SEABATTLE_HOME. To give the arena another key on purpose, run "
            "`seabattle db change-key`"
        )


def claim(connection: Connection, key: str) -> None:
    """Make it the key of an arena that has none. Raise if the arena has another."""
    lock(connection, "keys")
    if not newest_first(connection):
        change(connection, key)
    check(connection, key)


def change(connection: Connection, key: str) -> None:
    latest = connection.scalar(select(func.max(keys.c.used_at))) or 0
    upsert(connection, keys, [{"key": key, "used_at": max(time_now(connection), latest + 1)}])
