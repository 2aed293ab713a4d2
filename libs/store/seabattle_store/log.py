"""Reading the log."""

import json
from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from itertools import groupby, starmap
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Connection, Select, bindparam, select, text

from seabattle_protocol.entries import Entry

from .database import Database
from .partitions import holds_games
from .tables import MILESTONE, MILESTONE_TYPES, OPEN, events, partitions, streams

PAGE = 5000
# Well under both databases' limits on parameters.
_CHUNK = 500

_ENTRIES = select(events.c.stream, events.c.seq, events.c.type, events.c.body, events.c.version)
_HEADS = select(partitions.c.partition, partitions.c.position)
_IDS: BindParameter[str] = bindparam("ids", expanding=True)
_HISTORIES = _ENTRIES.where(events.c.stream.in_(_IDS)).order_by(events.c.stream, events.c.seq)
_STREAMS = select(streams.c.id, streams.c.partition, streams.c.open, streams.c.account0, streams.c.account1)
_RANGE = (
    _ENTRIES.add_columns(events.c.position)
    .where(events.c.partition == bindparam("partition"))
    .where(events.c.position > bindparam("after"), events.c.position <= bindparam("upto"))
    .order_by(events.c.position)
)
_MILESTONES = _RANGE.where(MILESTONE).limit(bindparam("limit"))
_PAGE = (
    _ENTRIES.where(events.c.stream == bindparam("stream"), events.c.seq > bindparam("after"))
    .order_by(events.c.seq)
    .limit(bindparam("limit"))
)
_LAST = _ENTRIES.where(events.c.stream == bindparam("stream")).order_by(events.c.seq.desc()).limit(1)

# The sign of the partition keeps a tournament from being read as a game.
_TAILS = {
    "sqlite": text("""
        SELECT stream, seq, events.type, body, version FROM json_each(:seen) AS seen CROSS JOIN events
        WHERE stream = seen.key AND seq > seen.value
            AND (SELECT partition FROM streams WHERE streams.id = seen.key) >= 0
        ORDER BY stream, seq
    """),
    "postgresql": text("""
        SELECT tail.* FROM json_each_text(CAST(CAST(:seen AS text) AS json)) AS seen, LATERAL (
            SELECT stream, seq, type, body, version FROM events
            WHERE stream = seen.key COLLATE "C" AND seq > CAST(seen.value AS int) ORDER BY seq
        ) AS tail
        WHERE (SELECT partition FROM streams WHERE id = seen.key COLLATE "C") >= 0
    """),
}


class Stream(NamedTuple):
    id: str
    partition: int
    open: bool
    account0: str | None
    account1: str | None

    @property
    def is_game(self) -> bool:
        return holds_games(self.partition)


def _entries(rows: Iterable[Any]) -> list[Entry]:
    return [Entry(stream, seq, kind, body.encode(), version) for stream, seq, kind, body, version in rows]


def _for_ids(connection: Connection, query: Select[*tuple[Any, ...]], ids: Collection[str]) -> list[Any]:
    wanted = list(ids)
    chunks = (wanted[start : start + _CHUNK] for start in range(0, len(wanted), _CHUNK))
    return [row for chunk in chunks for row in connection.execute(query, {"ids": chunk}).all()]


def heads(connection: Connection) -> dict[int, int]:
    """Give the last position of each partition. Positions have no gaps, so all up to it are committed."""
    return {row.partition: row.position for row in connection.execute(_HEADS)}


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


def histories(connection: Connection, games: Collection[str]) -> dict[str, list[Entry]]:
    return game_tails(connection, dict.fromkeys(games, 0))


def game_tails(connection: Connection, seen: Mapping[str, int]) -> dict[str, list[Entry]]:
    """Give what each game has after the given seq, in one query however many they are."""
    entries = _entries(connection.execute(_TAILS[connection.dialect.name], {"seen": json.dumps(seen)}).all())
    return {game: list(tail) for game, tail in groupby(entries, lambda entry: entry.stream)}


def first_entries(connection: Connection, ids: Collection[str]) -> dict[str, Entry]:
    query = _ENTRIES.where(events.c.stream.in_(_IDS), events.c.seq == 1)
    return {entry.stream: entry for entry in _entries(_for_ids(connection, query, ids))}


def last_entry(connection: Connection, stream: str) -> Entry | None:
    return next(iter(_entries(connection.execute(_LAST, {"stream": stream}))), None)


def milestones_of(connection: Connection, games: Collection[str]) -> list[Entry]:
    # Spelt otherwise than the partial index, which the planner would scan whole.
    query = _HISTORIES.where(events.c.type.like("game%"))
    return [entry for entry in _entries(_for_ids(connection, query, games)) if entry.type in MILESTONE_TYPES]


def page(connection: Connection, stream: str, after: int = 0, limit: int = PAGE) -> list[Entry]:
    return _entries(connection.execute(_PAGE, {"stream": stream, "after": after, "limit": limit}).all())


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
    """Give the streams that have entries between two positions."""
    query = _RANGE.with_only_columns(events.c.stream).order_by(None).distinct()
    return list(connection.scalars(query, {"partition": partition, "after": after, "upto": upto}))


def milestones(
    connection: Connection, partition: int, after: int, upto: int, limit: int = PAGE
) -> tuple[list[Entry], int]:
    """Give the starts and ends of games, without the moves between them, and the position reached."""
    span = {"partition": partition, "after": after, "upto": upto, "limit": limit}
    rows = connection.execute(_MILESTONES, span).all()
    return _entries(row[:-1] for row in rows), rows[-1].position if len(rows) == limit else upto
