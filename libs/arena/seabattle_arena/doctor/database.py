"""The database: whether it answers, and has the schema, the settings and the room that an arena needs."""

import asyncio
import sqlite3

from sqlalchemy import Connection

from seabattle_errors import SeabattleError
from seabattle_store import migrate, usage
from seabattle_store.database import Database, DiskFullError, Sqlite
from seabattle_store.postgres_settings import server_settings

from . import clock
from .findings import Finding, found
from .waiting import PATIENCE_SECONDS, SILENT

_OLDEST_POSTGRES = 15
_LOW_BYTES = 1_500_000_000


async def try_database(database: Database, disk_bytes: int | None) -> list[Finding]:
    """It only reads. `disk_bytes` is the room that the database may take, if that has been set."""
    is_embedded, findings = isinstance(database, Sqlite), list[Finding]()
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            if not is_embedded:
                findings += await database.read(_try_postgres)
                findings += await _try_room(database, disk_bytes)
            findings += await database.read(_try_schema, is_embedded)
    except migrate.NewerSchemaError:
        findings.append(found("schema_newer"))
    except DiskFullError:
        findings.append(found("postgres_full"))
    except (SeabattleError, TimeoutError) as error:
        code = "sqlite_unusable" if is_embedded else "postgres_unusable"
        findings.append(found(code, cause=str(error) or SILENT))
    return findings


def _try_postgres(connection: Connection) -> list[Finding]:
    said = server_settings(connection)
    version = said["server_version"].split()[0]
    is_old = int(said["server_version_num"]) // 10_000 < _OLDEST_POSTGRES
    findings = [found("postgres_old" if is_old else "postgres", version=version, least=_OLDEST_POSTGRES)]
    if said["transaction_read_only"] == "on":
        findings.append(found("postgres_read_only"))
    for setting in ("fsync", "synchronous_commit"):
        if said[setting] == "off":
            findings.append(found("postgres_unsynced", setting=setting))
    return findings + clock.try_against_database(connection)


async def _try_room(database: Database, disk_bytes: int | None) -> list[Finding]:
    free = usage.free_bytes(disk_bytes, await usage.sizes(database, by_table=False))
    if database.is_full:
        return [found("postgres_full")]
    return [found("postgres_low", mb=free // 1_000_000)] if free is not None and free < _LOW_BYTES else []


def _try_schema(connection: Connection, is_embedded: bool) -> list[Finding]:
    revision = migrate.revision(connection)
    answers = [found("sqlite", version=sqlite3.sqlite_version)] if is_embedded else []
    if revision == migrate.REVISION:
        return [*answers, found("schema"), *clock.try_against_events(connection)]
    if not is_embedded:
        return [found("schema_old")]
    return [*answers, found("schema_due", found=revision)] if revision else [found("sqlite_new")]
