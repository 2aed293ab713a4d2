"""A whole database at one moment, as members of a zip, and the way back into an empty one.

`pg_dump` must match the server's version, and containers and laptops lack it. So we copy each table in one
transaction. A restore migrates to the backup's schema, loads it, and migrates on.
"""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec
from sqlalchemy import Connection, delete, exists, inspect, select, text, update

from seabattle_errors import CommandError, ConflictError

from . import leases, migrate, tables
from .database import cause_of

_FILE = "arena.db"
_PART_BYTES = 1024 * 1024
# Positions have no gaps, so this finds each partition whose log is not whole.
_BROKEN_PARTITIONS = """
    SELECT count(*) FROM partitions
    LEFT JOIN (
        SELECT partition, sum(entries) AS found, max(last) AS last FROM (
            SELECT partition, count(*) AS entries, max(position) AS last FROM events GROUP BY partition
            {packed}
        ) AS parts GROUP BY partition
    ) AS log ON log.partition = partitions.partition
    WHERE position != coalesce(found, 0) OR position < last
"""
_PACKED = "UNION ALL SELECT partition, last_seq - first_seq + 1, last_position FROM packs"
_FIRST_WITH_PACKS = "0012"  # A backup is made before an upgrade, too.
_EVENTS = "SELECT coalesce(sum(position), 0) FROM partitions"
_KEYS = "SELECT key FROM keys ORDER BY used_at DESC"


class Snapshot(msgspec.Struct):
    schema: str
    events: int
    key: str | None  # The public key that the arena signs with.
    columns: dict[str, list[str]] = {}  # By table, for one of Postgres.
    rows: dict[str, int] = {}

    @property
    def is_embedded(self) -> bool:
        return not self.columns


def _described(schema: str, scalar: Any) -> Snapshot:
    if scalar(_BROKEN_PARTITIONS.format(packed=_PACKED if schema >= _FIRST_WITH_PACKS else "")):
        raise CommandError("the database is damaged: its log lacks events")
    return Snapshot(schema, int(scalar(_EVENTS)), scalar(_KEYS))


def _checked_file(path: Path) -> Snapshot:
    with closing(sqlite3.connect(path)) as copy:

        def scalar(query: str) -> Any:
            return next(iter(copy.execute(query).fetchone() or ()), None)

        if (verdict := scalar("PRAGMA integrity_check(1)")) != "ok":
            raise CommandError(f"the database is damaged: {verdict}")
        return _described(scalar("SELECT version_num FROM alembic_version"), scalar)


def save_sqlite(path: Path, packed: ZipFile, scratch: Path) -> Snapshot:
    """Copy it as of one transaction, which holds no writer up. Free pages are left out."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database:
            database.execute("VACUUM INTO ?", [str(copy := scratch / _FILE)])
        found = _checked_file(copy)
    except sqlite3.Error as error:
        raise CommandError(f"cannot copy {path}: {cause_of(error)}") from None
    packed.write(copy, _FILE)
    copy.unlink()
    return found


def load_sqlite(packed: ZipFile, path: Path) -> None:
    """Put it in the place of a database that nothing has open. It appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        (copy := Path(scratch, _FILE)).touch(0o600)
        with packed.open(_FILE) as member, copy.open("wb") as file:
            shutil.copyfileobj(member, file, _PART_BYTES)
        with closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA journal_mode=WAL")  # This commit syncs the file.
        for ending in ("-wal", "-shm"):
            Path(f"{path}{ending}").unlink(missing_ok=True)
        copy.replace(path)


def _with_driver(connection: Connection, method: str, *arguments: Any, **options: Any) -> Any:
    """Call asyncpg inside this transaction, since SQLAlchemy has no COPY."""
    adapted: Any = connection.connection.dbapi_connection
    return adapted.run_async(lambda driver: getattr(driver, method)(*arguments, **options))


def save_postgres(connection: Connection, packed: ZipFile) -> Snapshot:
    """Copy each table as of one moment. It must be the first work of its transaction."""
    connection.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"))
    connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    if not (schema := migrate.revision(connection)):
        raise CommandError("the database is empty, so there is no arena to back up")
    found, inspector = _described(schema, lambda query: connection.scalar(text(query))), inspect(connection)
    for table in sorted(tables.metadata.tables.keys() & inspector.get_table_names()):
        columns = found.columns[table] = [column["name"] for column in inspector.get_columns(table)]
        with packed.open(f"tables/{table}", "w", force_zip64=True) as member:
            status = _with_driver(connection, "copy_from_table", table, columns=columns, output=member)
        found.rows[table] = int(status.split()[-1])
    return found


def check_saved(packed: ZipFile, snapshot: Snapshot) -> None:
    """Read every member back, which checks its checksum, and count each table's rows."""
    lines = {}
    for name in packed.namelist():
        with packed.open(name) as member:
            lines[name] = sum(part.count(b"\n") for part in iter(partial(member.read, _PART_BYTES), b""))
    if snapshot.is_embedded and _FILE not in lines:
        raise CommandError("the backup lacks its database")
    for table, rows in snapshot.rows.items():
        if lines.get(f"tables/{table}") != rows:
            raise CommandError(f"the backup does not have the {rows:,} rows of {table}")


def is_empty(connection: Connection) -> bool:
    """Say whether a database has no events and no accounts.

    A database that has only been migrated, or served with nothing done, is empty too.
    """
    rows = (select(exists().select_from(one)) for one in (tables.events, tables.streams, tables.accounts))
    return not (migrate.revision(connection) and any(map(connection.scalar, rows)))


def check_empty(connection: Connection) -> None:
    if not is_empty(connection):
        raise ConflictError(
            "this arena has games or accounts already, and a backup goes only into an empty one. "
            "Use another SEABATTLE_HOME, or another database"
        )
    if migrate.revision(connection) and leases.any_held(connection):
        raise ConflictError("this arena's services are running; stop them first")


def load_postgres(connection: Connection, packed: ZipFile, snapshot: Snapshot) -> None:
    """Fill an empty database at the snapshot's own schema, all in this one transaction."""
    connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    check_empty(connection)
    tables.metadata.drop_all(connection)
    connection.execute(text("DROP TABLE IF EXISTS alembic_version"))
    connection.execute(text("DROP FUNCTION IF EXISTS refuse_change, refuse_unpacked, refuse_open"))
    migrate.upgrade(connection, snapshot.schema)
    for table, columns in snapshot.columns.items():
        with packed.open(f"tables/{table}") as member:
            _with_driver(connection, "copy_to_table", table, columns=columns, source=member)
    take_up(connection)
    latest = "SELECT max(id) FROM (SELECT id FROM requests UNION SELECT request FROM outcomes) AS asked"
    connection.execute(text(f"SELECT setval('requests_id_seq', coalesce(({latest}), 0) + 1, false)"))


def take_up(connection: Connection) -> None:
    """Migrate a restored database. End its leases, and its sessions, which may since have signed out."""
    connection.execute(delete(tables.leases))
    connection.execute(update(tables.partitions).values(expires=0))
    migrate.upgrade(connection)
    connection.execute(delete(tables.sessions))
