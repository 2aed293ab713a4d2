"""Replaces the rows of finished streams with packs, a few at a time and off the path of a move.

A stream is due once the public log has its receipt, since the sequencer reads only rows. The packer stores no
progress: what is still in rows is still to do. Any number may run at once, and each may stop at any point.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
import prometheus_client
from sqlalchemy import Connection, bindparam, delete, func, insert, select

from seabattle_protocol.entries import Entry, read_stamp
from seabattle_service.tasks import Retry

from . import log, sequencing
from .database import Database, lock, upsert
from .news import Listener
from .pack_format import pack
from .partitions import holds_games
from .tables import MILESTONE, events, packed_hours, packs

HOUR_MS = 3_600_000
# A game is always one pack. Another stream has this many entries in each, which is a page of an export.
ENTRIES_IN_A_PACK = 200
# While games are played fast, packing may fall so many events behind.
BEHIND_EVENTS = 250_000
_BUSY_EVENTS_A_SECOND = 2000
# The rest after a step, in such steps: during fast play, during any play, and when there is none.
_RESTS_IF_BUSY, _RESTS_IF_PLAYING, _RESTS = 30, 4, 0.5
_IDLE_SECONDS, _LONGEST_REST = 1, 8
# The rows of games that were played together share pages, so small steps would write each page many times.
# But an embedded referee waits for a step's commit.
_ENTRIES_AT_ONCE = 60 * ENTRIES_IN_A_PACK
_GAMES_AT_ONCE = 400
_BYTES_TO_DELETE_A_ROW = 8192  # At worst, which is when each has its pages to itself.
_POSITIONS_AT_ONCE = 200_000

PACKED = prometheus_client.Counter("seabattle_packed_games", "Games that this process has packed")

_E = events.c
_SPAN = (
    select(_E.stream, _E.seq, _E.position)
    .where(_E.partition == bindparam("partition"))
    .where(_E.position > bindparam("after"), _E.position <= bindparam("upto"))
    .order_by(_E.position)
    .limit(_GAMES_AT_ONCE)
)
_ENDS_OF_GAMES = _SPAN.where(MILESTONE, _E.type == "game_finished")
_RECEIPTS = _SPAN.where(_E.type == "receipt")
_OF_STREAMS = _E.stream.in_(bindparam("ids", expanding=True))
_ROWS = (
    select(_E.stream, _E.seq, _E.type, _E.body, _E.version, _E.position)
    .where(_OF_STREAMS)
    .order_by(_E.stream, _E.seq)
)
_TAKEN = select(packs.c.stream, packs.c.first_seq).where(
    packs.c.stream.in_(bindparam("ids", expanding=True)), packs.c.first_seq >= bindparam("least")
)
_DELETE = delete(events).where(_OF_STREAMS, _E.seq <= bindparam("most"))


class _Run(NamedTuple):
    """The rows that make one pack."""

    rows: Sequence[Any]
    last_position: int


class _Pack(NamedTuple):
    stream: str
    first_seq: int
    last_seq: int
    partition: int
    first_position: int
    last_position: int
    data: bytes


class Packer:
    def __init__(self, database: Database, behind_events: int = BEHIND_EVENTS) -> None:
        self.games = 0
        self.entries = 0
        self._database = database
        self._behind_events = behind_events
        self._reached: dict[int, int] = {}  # Whatever ends before these positions is packed.

    async def run(self, is_ours: Callable[[], object] = lambda: True) -> None:
        """Pack for ever, whenever `is_ours` says so."""
        retry, news = Retry("packer_waiting", _IDLE_SECONDS), Listener(self._database.news)
        while True:
            if is_ours():
                await retry.run(self._pack_beside_play)
            await news.wait(_IDLE_SECONDS, math.inf if is_ours() else _IDLE_SECONDS)

    async def catch_up(self, most_entries: float = math.inf) -> None:
        """Pack all that is due now with no rest, or about so many entries of it."""
        due, enough = await self._database.read(sequencing.passed), self.entries + most_entries
        while self.entries < enough and await self._step(due):
            pass
        await self._database.release_room()

    async def _pack_beside_play(self) -> None:
        """Leave the machine to fast play, until packing is `behind_events` behind. Then keep pace with it.

        What was there before does not count, so an earlier release's games take no more than spare time.
        """
        clock, packed = asyncio.get_running_loop().time, self.entries
        behind, head, looked_at = 0, None, clock()
        while True:
            began, before = clock(), self.entries
            if not await self._step(await self._database.read(sequencing.passed)):
                break
            took, latest = clock() - began, await self._database.read(log.length)
            added = latest - (head or latest)
            is_busy = head is None or added > _BUSY_EVENTS_A_SECOND * (clock() - looked_at)
            behind, head, looked_at = max(0, behind + added - (self.entries - before)), latest, clock()
            if behind <= self._behind_events:
                rests = _RESTS_IF_BUSY if is_busy else _RESTS_IF_PLAYING if added else _RESTS
                await self._rest(min(took * rests, _LONGEST_REST), head + self._behind_events - behind)
        if self.entries > packed:
            await self._database.release_room()

    async def _rest(self, seconds: float, most_length: int) -> None:
        """Rest, but only while play goes on and the log is no longer than that."""
        length = None
        while seconds > _IDLE_SECONDS:
            await asyncio.sleep(_IDLE_SECONDS)
            before, length = length, await self._database.read(log.length)
            if length == before or length > most_length:
                return
            seconds -= _IDLE_SECONDS
        await asyncio.sleep(seconds)

    async def _step(self, due: dict[int, int]) -> bool:
        """Pack a part of the partition that is furthest behind. Say whether any was."""
        gaps = {partition: upto - self._reached.get(partition, 0) for partition, upto in due.items()}
        partition = max(gaps, key=gaps.__getitem__, default=0)
        if gaps.get(partition, 0) <= 0:
            return False
        find = _next_games if holds_games(partition) else _next_of_a_stream
        span = {"partition": partition, "after": self._reached.get(partition, 0), "upto": due[partition]}
        fit = min(await self._database.room_for_a_write() / _BYTES_TO_DELETE_A_ROW, _ENTRIES_AT_ONCE)
        at_once = ENTRIES_IN_A_PACK * max(1, int(fit / ENTRIES_IN_A_PACK))
        runs, reached = await self._database.read(find, span, at_once)
        made = []
        for run in runs:
            made.append(_packed(run, partition))
            await asyncio.sleep(0)
        stored = await self._database.write(_replace_rows, made) if made else []
        self.entries += sum(one.last_seq - one.first_seq + 1 for one in stored)
        self.games += (games := len(stored) * holds_games(partition))
        PACKED.inc(games)
        self._reached[partition] = reached
        return True


def games_left(connection: Connection) -> int:
    """Count the finished games that are still in rows."""
    return connection.execute(select(func.count()).where(MILESTONE, _E.type == "game_finished")).scalar_one()


def _next_games(connection: Connection, span: dict[str, int], at_once: int) -> tuple[list[_Run], int]:
    found, ends, entries = connection.execute(_ENDS_OF_GAMES, span).all(), {}, 0
    for game, seq, position in found:
        ends[game], entries = position, entries + seq
        if entries >= at_once:
            break
    rows = connection.execute(_ROWS, {"ids": list(ends)}).all() if ends else []
    runs = [_Run(list(rows), ends[game]) for game, rows in groupby(rows, itemgetter(0))]
    is_all = len(ends) == len(found) < _GAMES_AT_ONCE
    return [run for run in runs if _is_whole_game(run.rows)], span["upto"] if is_all else max(ends.values())


def _is_whole_game(rows: Sequence[Any]) -> bool:
    """Say whether a game has the ends by which readers find its pack. A corrupt one stays as it is."""
    kinds = (rows[0].type, *(row.type for row in rows[-2:]))
    return kinds == ("game_started", "game_finished", "receipt") and len(rows) == rows[-1].seq


def _next_of_a_stream(connection: Connection, span: dict[str, int], at_once: int) -> tuple[list[_Run], int]:
    """Take the oldest rows of the first tournament or ladder that has ended. Its receipt is packed last."""
    upto = min(span["upto"], span["after"] + _POSITIONS_AT_ONCE)
    if not (end := connection.execute(_RECEIPTS.limit(1), span | {"upto": upto}).first()):
        return [], upto
    rows = connection.execute(_ROWS.limit(at_once), {"ids": [end.stream]}).all()
    if not rows or len(rows) != rows[-1].seq - rows[0].seq + 1:
        return [], end.position
    parts = (rows[start : start + ENTRIES_IN_A_PACK] for start in range(0, len(rows), ENTRIES_IN_A_PACK))
    return [_Run(part, part[-1].position) for part in parts], end.position - (rows[-1].seq < end.seq)


def _packed(run: _Run, partition: int) -> tuple[_Pack, int]:
    """Give a pack, and the hour of its last event."""
    entries = [
        Entry(name, seq, kind, body.encode(), version) for name, seq, kind, body, version, _ in run.rows
    ]
    first, hour = run.rows[0], 0
    with suppress(msgspec.MsgspecError):
        hour = read_stamp(entries[-2:][0].body).at // HOUR_MS
    span = (first.seq, entries[-1].seq, partition, first.position, run.last_position)
    return _Pack(first.stream, *span, pack(entries)), hour


def _replace_rows(connection: Connection, made: list[tuple[_Pack, int]]) -> list[_Pack]:
    """Store packs in place of their rows, but for those that another packer has stored meanwhile."""
    lock(connection, "packing")
    wanted = {"ids": list({one.stream for one, _ in made}), "least": made[0][0].first_seq}
    taken = set(map(tuple, connection.execute(_TAKEN, wanted)))
    if not (new := {one: hour for one, hour in made if one[:2] not in taken}):
        return []
    connection.execute(insert(packs), [one._asdict() for one in new])
    connection.execute(_DELETE, {"ids": wanted["ids"], "most": max(one.last_seq for one in new)})
    games, sizes = Counter[int](), Counter[int]()
    for one, hour in new.items():
        games[hour] += holds_games(one.partition)
        sizes[hour] += len(one.data)
    hours = [{"hour": hour, "games": games[hour], "bytes": size} for hour, size in sizes.items()]
    upsert(connection, packed_hours, hours, adding=("games", "bytes"))
    return list(new)
