"""Bringing a database to this release's schema, and refusing one that is not there."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from seabattle_errors import SeabattleError

from . import leases
from .database import StoreError, lock

# A migration's file begins with its revision, so adding one needs no change here.
REVISION = max(path.name[:4] for path in Path(__file__).with_name("migrations").glob("versions/[0-9]*.py"))


class SchemaError(StoreError):
    """The schema is older than this release's."""


class AtWorkError(StoreError):
    """A service still uses the schema that is to be changed."""


class NewerSchemaError(SeabattleError):
    """A later release has migrated the database. Waiting will not help."""


def revision(connection: Connection) -> str:
    """Give the database's revision, or "" for an empty one."""
    if not inspect(connection).has_table("alembic_version"):
        return ""
    found: str = connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
    if found > REVISION:
        raise NewerSchemaError(
            f"the database has schema {found}, newer than this seabattle's {REVISION}; upgrade seabattle"
        )
    return found


def check(connection: Connection) -> None:
    if revision(connection) != REVISION:
        raise SchemaError("the database does not have this release's schema; run `seabattle db upgrade`")


def upgrade(connection: Connection, to: str = REVISION) -> None:
    """Migrate the database, unless a service is at work in it. That one would be of an earlier release."""
    lock(connection, "schema")
    if (found := revision(connection)) == to:
        return
    if found and leases.any_alive(connection):
        raise AtWorkError(
            f"the database has schema {found} and needs {to}, but a service is still at work in it; "
            "stop the services and any tournament's command, wait a few seconds, and try again"
        )
    # Alembic takes a fifth of a second to import, and is seldom needed.
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "seabattle_store:migrations")
    command.upgrade(settings, to)
