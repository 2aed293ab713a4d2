"""Reading the log. A finished stream's rows give way to packs, and no reader can tell.

A read has no transaction, so each takes rows and packs in one statement. It then sees every entry once,
whenever the packer commits.
"""

import json
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import groupby, starmap
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import msgspec
import structlog
from sqlalchemy import BindParameter, Connection, Executable, bindparam, select, text

from seabattle_protocol import limits
from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry, read_stamp

from .database import Database
from .pack_format import ends, unpack
from .partitions import holds_games
from .tables import MILESTONE, MILESTONE_TYPES, OPEN, partitions, streams

PAGE = limits.PAGE_ENTRIES
# Well under both databases' limits on parameters.
_CHUNK = 500
_LAST_SEQ = 2**31 - 1
_log = structlog.get_logger()

_HEADS = select(partitions.c.partition, partitions.c.position)
_IDS: BindParameter[str] = bindparam("ids", expanding=True)
_STREAMS = select(streams.c.id, streams.c.partition, streams.c.open, streams.c.account0, streams.c.account1)

# A row and a pack, in the same columns. Only a pack has the last.
_ROW = "stream, seq, events.type, body, version, CAST(NULL AS bytea) AS data"
_PACK = "stream, first_seq, '', '', 0, data"
# The sign of the partition keeps a tournament from being read as a game.
_TAILS = {
    "sqlite": text(f"""
        SELECT {_ROW} FROM json_each(:seen) AS seen CROSS JOIN events
        WHERE stream = seen.key AND seq > seen.value
            AND (SELECT partition FROM streams WHERE streams.id = seen.key) >= 0
        UNION ALL SELECT {_PACK} FROM json_each(:seen) AS seen CROSS JOIN packs
        WHERE stream = seen.key AND first_seq = 1 AND last_seq > seen.value AND +partition >= 0
        ORDER BY stream, seq
    """),
    "postgresql": text(f"""
        SELECT tail.* FROM json_each_text(CAST(CAST(:seen AS text) AS json)) AS seen, LATERAL (
            SELECT {_ROW} FROM events WHERE stream = seen.key COLLATE "C" AND seq > CAST(seen.value AS int)
            UNION ALL SELECT {_PACK} FROM packs
            WHERE stream = seen.key COLLATE "C" AND first_seq = 1 AND last_seq > CAST(seen.value AS int)
            ORDER BY seq
        ) AS tail
        WHERE (SELECT partition FROM streams WHERE id = seen.key COLLATE "C") >= 0
    """),
}
_FIRST_PACKS = f"SELECT {_PACK} FROM packs WHERE stream IN :ids AND first_seq = 1"
_FIRSTS = text(
    f"SELECT {_ROW} FROM events WHERE stream IN :ids AND seq = 1 UNION ALL {_FIRST_PACKS}"
).bindparams(_IDS)
# Spelt otherwise than the partial index, which the planner would scan whole.
_MILESTONES_OF = text(
    f"SELECT {_ROW} FROM events WHERE stream IN :ids AND type LIKE 'game%' UNION ALL {_FIRST_PACKS}"
).bindparams(_IDS)
_LAST = text(f"""
    SELECT * FROM (SELECT {_ROW} FROM events WHERE stream = :stream ORDER BY seq DESC LIMIT 1) AS a UNION ALL
    SELECT * FROM (SELECT {_PACK} FROM packs WHERE stream = :stream ORDER BY first_seq DESC LIMIT 1) AS b
""")
_PAGE = text(f"""
    SELECT * FROM (
        SELECT {_ROW} FROM events WHERE stream = :stream AND seq > :after ORDER BY seq LIMIT :limit
    ) AS unpacked
    UNION ALL SELECT {_PACK} FROM packs
    WHERE stream = :stream AND last_seq > :after AND first_seq <= :upto AND first_seq >= coalesce(
        (SELECT max(first_seq) FROM packs WHERE stream = :stream AND first_seq <= :after), 0
    )
""")
_TOUCHED = text("""
    SELECT stream FROM events WHERE partition = :partition AND position > :after AND position <= :upto
    UNION SELECT stream FROM packs
    WHERE partition = :partition AND last_position > :after AND first_position <= :upto
""")


def _between(columns: str, table: str, position: str, kind: str, only: str = "true") -> str:
    return f"""SELECT * FROM (
        SELECT {columns}, {kind} AS kind, {position} AS at FROM {table}
        WHERE partition = :partition AND {position} > :after AND {position} <= :upto AND {only}
        ORDER BY {position} LIMIT :limit
    ) AS by_{position}"""


_MILESTONES = text(f"""
    {_between(_ROW, "events", "position", "type", MILESTONE.text)}
    UNION ALL {_between(_PACK, "packs", "first_position", "'game_started'")}
    UNION ALL {_between(_PACK, "packs", "last_position", "'game_finished'")}
    ORDER BY at LIMIT :limit
""")


class Stream(NamedTuple):
    id: str
    partition: int
    open: bool
    account0: str | None
    account1: str | None

    @property
    def is_game(self) -> bool:
        return holds_games(self.partition)


def _entries(
    rows: Iterable[Any], read: Callable[[str, bytes, int], list[Entry]], *, skip_damaged: bool = False
) -> list[Entry]:
    """Give the entries of rows, and those that `read` finds in packs."""
    entries = []
    for stream, seq, kind, body, version, data in rows:
        if data is None:
            entries.append(Entry(stream, seq, kind, body.encode(), version))
            continue
        try:
            entries += read(stream, data, seq)
        except EventError as error:
            if not skip_damaged:
                raise
            _log.warning("stream_skipped", stream=stream, cause=str(error))
    return entries


def _for_ids(connection: Connection, query: Executable, ids: Collection[str]) -> list[Any]:
    wanted = list(ids)
    chunks = (wanted[start : start + _CHUNK] for start in range(0, len(wanted), _CHUNK))
    return [row for chunk in chunks for row in connection.execute(query, {"ids": chunk}).all()]


def heads(connection: Connection) -> dict[int, int]:
    """Give the last position of each partition. Positions have no gaps, so all up to it are committed."""
    return {row.partition: row.position for row in connection.execute(_HEADS)}


def length(connection: Connection) -> int:
    """Count the entries of the whole log."""
    return sum(heads(connection).values())


def find(connection: Connection, ids: Collection[str]) -> dict[str, Stream]:
    return {row[0]: Stream(*row) for row in _for_ids(connection, _STREAMS.where(streams.c.id.in_(_IDS)), ids)}


def open_streams(connection: Connection, partition: int) -> list[Stream]:
    query = _STREAMS.where(OPEN, streams.c.partition == partition).order_by(streams.c.id)
    return [Stream(*row) for row in connection.execute(query)]


def open_games(connection: Connection) -> list[Stream]:
    return [row for row in starmap(Stream, connection.execute(_STREAMS.where(OPEN))) if row.is_game]


def open_tournaments(connection: Connection) -> list[str]:
    """Give the ids of the tournaments that are not over, with those of such ladders."""
    return [row.id for row in starmap(Stream, connection.execute(_STREAMS.where(OPEN))) if not row.is_game]


def histories(
    connection: Connection, games: Collection[str], *, skip_damaged: bool = False
) -> dict[str, list[Entry]]:
    return game_tails(connection, dict.fromkeys(games, 0), skip_damaged=skip_damaged)


def game_tails(
    connection: Connection, seen: Mapping[str, int], *, skip_damaged: bool = False
) -> dict[str, list[Entry]]:
    """Give what each game has after the given seq, in one query however many they are.

    A damaged pack raises `EventError`. A service that reads for many may have it logged and left out instead.
    """

    def unseen(game: str, data: bytes, first_seq: int) -> list[Entry]:
        whole = unpack(game, data, first_seq)
        return [entry for entry in whole if entry.seq > seen[game]] if seen[game] else whole

    rows = connection.execute(_TAILS[connection.dialect.name], {"seen": json.dumps(seen)}).all()
    entries = _entries(rows, unseen, skip_damaged=skip_damaged)
    return {game: list(tail) for game, tail in groupby(entries, attrgetter("stream"))}


def first_entries(connection: Connection, ids: Collection[str]) -> dict[str, Entry]:
    entries = _entries(_for_ids(connection, _FIRSTS, ids), ends)
    return {entry.stream: entry for entry in entries if entry.seq == 1}


def last_entry(connection: Connection, stream: str) -> Entry | None:
    entries = _entries(connection.execute(_LAST, {"stream": stream}), ends)
    return max(entries, key=attrgetter("seq"), default=None)


def milestones_of(connection: Connection, games: Collection[str]) -> list[Entry]:
    rows = sorted(_for_ids(connection, _MILESTONES_OF, games), key=itemgetter(0, 1))
    return [entry for entry in _entries(rows, ends, skip_damaged=True) if entry.type in MILESTONE_TYPES]


def page(connection: Connection, stream: str, after: int = 0, limit: int = PAGE) -> list[Entry]:
    span = {"stream": stream, "after": after, "limit": limit, "upto": min(after + limit, _LAST_SEQ)}
    rows = sorted(connection.execute(_PAGE, span).all(), key=itemgetter(1))
    return [entry for entry in _entries(rows, unpack) if entry.seq > after][:limit]


async def pages(
    database: Database, stream: str, after: int = 0, limit: int = PAGE
) -> AsyncIterator[list[Entry]]:
    """Give a stream of any length, as far as it goes now."""
    while entries := await database.read(page, stream, after, limit):
        yield entries
        if len(entries) < limit:
            return
        after = entries[-1].seq


def touched(connection: Connection, partition: int, after: int, upto: int) -> list[str]:
    """Give the streams that have entries between two positions, and any whose pack spans them both."""
    return list(connection.scalars(_TOUCHED, {"partition": partition, "after": after, "upto": upto}))


def newest_time(connection: Connection) -> int:
    """Give the latest time that any partition's last event has, or 0. A damaged one is passed over."""
    times = [0]
    for partition, head in heads(connection).items():
        for stream in touched(connection, partition, head - 2, head):  # The last may be a receipt.
            with suppress(EventError, msgspec.DecodeError):
                last = last_entry(connection, stream)
                ending = page(connection, stream, max(0, last.seq - 2)) if last else []
                times += [read_stamp(entry.body).at for entry in ending if entry.type != "receipt"]
    return max(times)


def milestones(
    connection: Connection, partition: int, after: int, upto: int, limit: int = PAGE
) -> tuple[list[Entry], int]:
    """Give the starts and ends of games, without the moves between them, and the position reached."""
    span = {"partition": partition, "after": after, "upto": upto, "limit": limit}
    rows = connection.execute(_MILESTONES, span).all()
    found = [
        entry
        for *row, kind, _ in rows
        for entry in _entries([row], ends, skip_damaged=True)
        if entry.type == kind
    ]
    return found, rows[-1].at if len(rows) == limit else upto
