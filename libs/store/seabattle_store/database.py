"""Postgres and SQLite behind one interface: plain SQLAlchemy Core functions, run for async callers."""

import asyncio
import math
import shutil
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, cast

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Table,
    bindparam,
    create_engine,
    event,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from seabattle_errors import CommandError, UnavailableError
from seabattle_service.tasks import to_next_beat

from .news import TOPICS, News, Topic

P = ParamSpec("P")
T = TypeVar("T")
Work: TypeAlias = Callable[Concatenate[Connection, P], T]

_LOCK_SECONDS = 30
_LEAST_ROOM, _AMPLE_ROOM = 64 * 1024, 100_000_000
_FULL_SECONDS = 5
_PAGES_WORTH_RELEASING, _PAGES_AT_ONCE = 64, 250
_RELEASING, _RELEASE = "PRAGMA auto_vacuum=INCREMENTAL", f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})"
_EMPTY_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"
_FREE_PAGES = "SELECT auto_vacuum = 2, freelist_count FROM pragma_auto_vacuum, pragma_freelist_count"
_OLDEST_SQLITE = (3, 35)  # For RETURNING.
_WATCH_SECONDS = 0.2
# Postgres's channel for news. A notice has its topics, with spaces between.
CHANNEL = "seabattle"


class StoreError(UnavailableError):
    """The database cannot be reached, or refused the work. A write may or may not have been committed."""

    public_message = "the database is out of reach; try again"


class DiskFullError(StoreError):
    public_message = "the disk of the arena's database is full; it goes on once the organiser has made room"

    def __init__(self, database: str) -> None:
        super().__init__(
            f"the disk of {database} is full; make room there, and all will go on where it stood"
        )


class Database(ABC):
    # Runs one statement of Postgres's without SQLAlchemy, and gives its first value. For the append alone.
    driver: Callable[[str, Sequence[Any]], Awaitable[Any]] | None = None

    def __init__(self) -> None:
        self.calls = 0
        self.news = News(self._watch)
        self._full_until = 0.0

    @property
    def is_full(self) -> bool:
        """Whether a call of this process has just failed for want of disk."""
        return time.monotonic() < self._full_until

    def _disk_full(self, database: str) -> DiskFullError:
        self._full_until = time.monotonic() + _FULL_SECONDS
        return DiskFullError(database)

    @abstractmethod
    async def write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` in one transaction. If it changes anything, that is news."""

    @abstractmethod
    async def read(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` with no transaction around its statements."""

    @abstractmethod
    async def write_autocommit(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Write what is no news, such as a lease. On Postgres each statement commits by itself."""

    @abstractmethod
    async def rewrite(self, tables: Collection[Table]) -> None:
        """Rewrite the files that hold these tables, so that they have no free page, and no deleted row."""

    @abstractmethod
    async def release_room(self) -> None:
        """Give free pages back to the disk, as far as that can be done without holding anybody up."""

    @abstractmethod
    async def shrink(self) -> None:
        """Give all of them back, though writers may have to wait meanwhile."""

    async def room_for_a_write(self) -> float:
        """Give the bytes that a large write may take, where that is known."""
        return math.inf

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _watch(self) -> None:
        """Announce other processes' writes, for ever."""


class Sqlite(Database):
    """Runs on the event loop's own thread: a local file answers sooner than a thread could be woken."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise CommandError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and an embedded arena needs 3.35. "
                "Use a newer Python, such as conda-forge's, or run `seabattle stack up`, which uses Postgres"
            )
        self.address = str(path)
        with suppress(FileExistsError):  # SQLite would let anybody read it. Its other files follow this one.
            path.touch(0o600, exist_ok=False)
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False),
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure_sqlite)
        self._connection: Connection | None = None

    async def write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def transaction(connection: Connection) -> tuple[T, set[Topic]]:
            driver, topics = sqlite_driver(connection), gather_topics(connection)
            before, result = driver.total_changes, work(connection, *args, **kwargs)
            return result, topics | {"any"} if driver.total_changes > before else topics

        result, topics = await self.write_autocommit(transaction)
        if topics:
            self.news.announce(*topics)
        return result

    async def write_autocommit(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def transaction(connection: Connection) -> T:
            # A plain BEGIN would fail when it turns from reading to writing beside another process.
            sqlite_driver(connection).execute("BEGIN IMMEDIATE")
            return work(connection, *args, **kwargs)

        return await self.read(transaction)

    async def read(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def call(connection: Connection) -> T:
            with connection.begin():
                return work(connection, *args, **kwargs)

        return await self._run(call)

    async def drive(self, work: Callable[[sqlite3.Connection], None]) -> None:
        """Run the append's transaction without SQLAlchemy, which costs as much as a small append."""

        def call(connection: Connection) -> None:
            with sqlite_driver(connection) as driver:
                driver.execute("BEGIN IMMEDIATE")
                work(driver)

        await self._run(call)

    async def _run(self, call: Callable[[Connection], T]) -> T:
        self.calls += 1
        deadline = time.monotonic() + _LOCK_SECONDS
        await asyncio.sleep(0)  # Or a busy caller would never let the loop's other tasks run.
        while True:
            try:
                self._connection = self._connection or self._engine.connect()
                return call(self._connection)
            except (SQLAlchemyError, sqlite3.Error) as error:
                if "is full" in cause_of(error) or ("locked" not in cause_of(error) and self._has_no_room()):
                    raise self._disk_full(self.address) from None
                if "locked" not in cause_of(error) or time.monotonic() > deadline:
                    raise StoreError(f"cannot use the database {self.address}: {cause_of(error)}") from None
            await asyncio.sleep(0.001)

    async def _watch(self) -> None:
        """SQLite tells nobody, but has a number that changes when another connection commits."""
        seen = None
        while True:
            version = None
            if self._connection:
                with suppress(SQLAlchemyError, sqlite3.Error):
                    version = sqlite_driver(self._connection).execute("PRAGMA data_version").fetchone()
            if version is None or version != seen:
                self.news.announce(*TOPICS)
            seen = version
            await asyncio.sleep(to_next_beat(_WATCH_SECONDS))

    async def release_room(self) -> None:
        """A file from before schema 0012 can release pages only once it has been rewritten."""
        await self._release(_PAGES_WORTH_RELEASING)

    async def shrink(self) -> None:
        await (self._on_a_thread() if await self._release(1) else self.rewrite(()))

    async def _release(self, least: int) -> bool:
        """Release the free pages, if there are so many, and say whether this file can."""
        can, free = await self.read(lambda connection: connection.exec_driver_sql(_FREE_PAGES).one())
        for _ in range(0, free if can and free >= least else 0, _PAGES_AT_ONCE):
            await self.room_for_a_write()
            await self._run(lambda connection: sqlite_driver(connection).executescript(_RELEASE))
        return bool(can)

    async def rewrite(self, tables: Collection[Table]) -> None:
        await self.room_for_a_write()
        await self._on_a_thread(_RELEASING, "VACUUM")

    async def _on_a_thread(self, *statements: str) -> None:
        """Run slow statements, and then empty the write-ahead log, which has old pages too."""

        def rewrite() -> None:
            deadline = time.monotonic() + _LOCK_SECONDS
            with closing(
                sqlite3.connect(self.address, timeout=_LOCK_SECONDS, isolation_level=None)
            ) as connection:
                for statement in statements:
                    connection.execute(statement)
                while connection.execute(_EMPTY_LOG).fetchone()[0]:
                    if time.monotonic() > deadline:
                        raise sqlite3.OperationalError("another program keeps reading it")
                    time.sleep(0.01)

        try:
            await asyncio.to_thread(rewrite)
        except sqlite3.Error as error:
            if "is full" in cause_of(error):
                raise self._disk_full(self.address) from None
            raise StoreError(f"cannot rewrite the database {self.address}: {cause_of(error)}") from None

    async def room_for_a_write(self) -> float:
        """On a nearly full disk, first empty the write-ahead log, which takes some room to do."""
        if self._free_bytes() < _AMPLE_ROOM:
            await self.read(lambda connection: connection.exec_driver_sql(_EMPTY_LOG).all())
        return self._free_bytes()

    def _has_no_room(self) -> bool:
        """Say whether the disk is full.

        SQLite calls it an I/O error if the file that cannot grow is its shared memory.
        """
        return self._free_bytes() < _LEAST_ROOM

    def _free_bytes(self) -> float:
        with suppress(OSError):
            return shutil.disk_usage(Path(self.address).parent).free
        return math.inf

    async def close(self) -> None:
        await self.news.close()
        if self._connection:
            self._connection.close()
            self._connection = None
        self._engine.dispose()


def sqlite_driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    if connection.execute("PRAGMA page_count").fetchone() == (0,):  # Later it would be a write.
        connection.execute(_RELEASING)
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "cache_size=-32000"):
        connection.execute(f"PRAGMA {pragma}")
    # Debian's would write zeros over every page that packing frees. To erase, we rewrite the file anyway.
    connection.execute("PRAGMA secure_delete=FAST")


def cause_of(error: BaseException) -> str:
    """Give the driver's first line. Its later ones can quote a row, fleet and all."""
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
    return str(cause).partition("\n")[0].rpartition(">: ")[2] or "it does not answer"


def now(connection: Connection) -> ColumnElement[int]:
    """Give Unix milliseconds by the database's clock, the only one that all hosts share."""
    if connection.dialect.name == "sqlite":
        return bindparam(None, callable_=lambda: int(time.time() * 1000), type_=BigInteger, unique=True)
    return literal_column("(extract(epoch FROM clock_timestamp()) * 1000)::bigint", BigInteger)


def built_once(build: Callable[[Connection], T]) -> Callable[[Connection], T]:
    """Keep a statement for each kind of database, since it takes longer to build than to run."""
    kept: dict[str, T] = {}

    def statement(connection: Connection) -> T:
        if (kind := connection.dialect.name) not in kept:
            kept[kind] = build(connection)
        return kept[kind]

    return statement


def time_now(connection: Connection) -> int:
    return connection.execute(select(now(connection))).scalar_one()


def lock(connection: Connection, name: str) -> None:
    """Keep out others who ask for this name, until the transaction ends. SQLite's have the whole file."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"seabattle {name}"))))


def notify(connection: Connection, topic: Topic) -> None:
    """Have a topic's readers woken in every process, once this `write` commits."""
    connection.info.get("topics", set()).add(topic)


def gather_topics(connection: Connection) -> set[Topic]:
    """Begin the set that `notify` fills during one transaction."""
    connection.info["topics"] = topics = set[Topic]()
    return topics


def insert_into(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """Give an insert that can say what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(
    connection: Connection, table: Table, rows: Sequence[dict[str, Any]], *, adding: Collection[str] = ()
) -> None:
    """Insert rows.

    Where a row's key is taken, the columns in `adding` are added to, and its others are replaced.
    """
    if rows:
        insert = insert_into(connection, table)
        changes = {
            name: table.c[name] + insert.excluded[name] if name in adding else insert.excluded[name]
            for name in rows[0]
            if not table.c[name].primary_key
        }
        connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)
