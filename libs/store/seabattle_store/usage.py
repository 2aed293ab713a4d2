"""The bytes that each table takes, and what was added in the last day."""

import asyncio
import math
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, func, select, text

from .database import Database, Sqlite, StoreError, cause_of, time_now
from .packer import HOUR_MS
from .tables import archives, packed_hours, versions

_IN_SQLITE = """
    SELECT tbl_name, sum(pgsize) FROM (
        SELECT name, tbl_name FROM sqlite_master WHERE name != 'packs'
        UNION VALUES ('sqlite_schema', 'schema')
    ) CROSS JOIN dbstat('main', 1) USING (name) GROUP BY tbl_name
"""
_IN_POSTGRES = text("""
    SELECT relname, pg_total_relation_size(oid) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
""")
# Only a privileged user is shown it, and only a server on this machine has it on a disk that we can see.
# A stack that root has started gives Postgres its folder as an open file.
_FOLDER = text("""
    SELECT replace(setting, '/proc/self/', '/proc/' || pg_backend_pid() || '/') FROM pg_settings
    WHERE name = 'data_directory'
        AND coalesce(inet_server_addr() << '127.0.0.0/8' OR inet_server_addr() = '::1', true)
""")


class Sizes(NamedTuple):
    tables: dict[str, int]  # With their indexes. Empty where SQLite was built without a way to tell.
    used: int
    free_pages: int  # SQLite's. Postgres counts them with their table.
    write_ahead: int
    folder: Path | None  # The one that holds the database, if that is on this machine.


class Pace(NamedTuple):
    """Of the packs, all and those that were played in the last day; and the hand-ins of that day."""

    games: int
    bytes: int
    recent_games: int
    recent_bytes: int
    recent_hand_in_bytes: int


async def sizes(database: Database, *, by_table: bool = True) -> Sizes:
    """Measure the database. It writes nothing, so it works on a full disk."""
    if not isinstance(database, Sqlite):
        return await database.read(_sizes_in_postgres)
    try:  # On a thread, since SQLite reads their pages to tell the tables apart.
        return await asyncio.to_thread(_sizes_in_sqlite, Path(database.address), by_table)
    except sqlite3.Error as error:
        raise StoreError(f"cannot measure the database {database.address}: {cause_of(error)}") from None


def _sizes_in_sqlite(path: Path, by_table: bool) -> Sizes:
    with closing(sqlite3.connect(path, timeout=30)) as connection:
        connection.execute("BEGIN")
        size, pages, free, has_maps, can_tell = connection.execute(
            "SELECT *, sqlite_compileoption_used('ENABLE_DBSTAT_VTAB') "
            "FROM pragma_page_size, pragma_page_count, pragma_freelist_count, pragma_auto_vacuum"
        ).fetchone()
        used, tables = (pages - free) * size, {}
        if by_table and can_tell:
            # Most pages are packs, so those are counted as what is left. A page map has 5 bytes for a page.
            tables = dict(connection.execute(_IN_SQLITE))
            maps = math.ceil((pages - 1) / (size // 5 + 1)) if has_maps else 0
            tables["packs"] += used - maps * size - sum(tables.values())
        return Sizes(tables, used, free * size, bytes_in(Path(f"{path}-wal")), path.parent)


def _sizes_in_postgres(connection: Connection) -> Sizes:
    tables: dict[str, int] = dict(connection.execute(_IN_POSTGRES).all())
    folder = Path(found) if (found := connection.scalar(_FOLDER)) else None
    return Sizes(tables, sum(tables.values()), 0, bytes_in(folder / "pg_wal") if folder else 0, folder)


def free_bytes(disk_bytes: int | None, sizes: Sizes) -> int | None:
    """Give what the disk has free, or what is left of the size that was set, whichever is less."""
    taken = sizes.used + sizes.free_pages + sizes.write_ahead
    known = [max(0, disk_bytes - taken)] if disk_bytes else []
    with suppress(OSError):
        known += [shutil.disk_usage(sizes.folder).free] if sizes.folder else []
    return min(known, default=None)


def bytes_in(path: Path) -> int:
    """Give the size of a file, or of all in a folder. What cannot be seen counts as 0."""
    with suppress(OSError):
        is_folder = path.is_dir() and not path.is_symlink()
        return sum(map(bytes_in, path.iterdir())) if is_folder else path.lstat().st_size
    return 0


def pace(connection: Connection) -> Pace:
    since, hours = time_now(connection) - 24 * HOUR_MS, packed_hours.c
    packed = select(func.sum(hours.games), func.sum(hours.bytes))
    same = (archives.c.account == versions.c.account) & (archives.c.version == versions.c.version)
    handed_in = select(func.sum(func.length(archives.c.data))).where(same, versions.c.at > since)
    queries = (packed, packed.where(hours.hour > since // HOUR_MS), handed_in)
    return Pace(*(int(figure or 0) for query in queries for figure in connection.execute(query).one()))
