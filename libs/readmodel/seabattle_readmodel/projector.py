"""Keeps the projections up with the log. Any number of projectors may run at once.

A position is how far one projection has come in one partition. A new projection has none, so it starts from
the beginning of the log while the others go on from where they are.

Two projectors could count an event twice, so a projection's rows commit with its position, under a lock.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from prometheus_client import Gauge
from sqlalchemy import Connection, delete, select, text

from seabattle_service.tasks import Retry
from seabattle_store import log
from seabattle_store.database import Database, upsert
from seabattle_store.news import Listener
from seabattle_store.tables import positions

from .projections import PROJECTIONS
from .projections.base import Projection

_REST_SECONDS = 0.4

LAG = Gauge("seabattle_projection_lag_events", "Events in the log that the projections have not reached")


class _Gap(NamedTuple):
    """The part of a partition that a projection has not reached."""

    projection: Projection[Any]
    partition: int
    after: int
    upto: int


class _Progress(NamedTuple):
    gap: _Gap
    changes: Any
    reached: int


class Projector:
    def __init__(self, database: Database, kinds: Iterable[type[Projection[Any]]] = PROJECTIONS) -> None:
        self.retry = Retry("waiting_for_database", _REST_SECONDS, "starting")
        self._database = database
        self._projections = [kind() for kind in kinds]
        self._had_gaps = False  # More may come with no news: moves, or what a resting projection has left.

    async def run(self) -> None:
        """Follow the log for ever.

        Each step looks at the log anew, so a projection that is far behind keeps no other waiting.
        """
        news = Listener(self._database.news)
        while True:
            if await self.retry.run(self._step_to_heads):
                await news.wait(_REST_SECONDS, _REST_SECONDS if self._had_gaps else math.inf)

    async def catch_up(self) -> None:
        """Project all that is in the log now."""
        heads = await self._database.read(log.heads)
        while gaps := await self._database.read(self._gaps, heads):
            await self._step(gaps)

    async def rebuild(self) -> None:
        await self._database.write(self._forget)
        await self.catch_up()

    async def lag(self) -> int:
        """Count the entries of the log that some projection has not reached."""
        return _lag(await self._database.read(self._gaps))

    async def _step_to_heads(self) -> bool:
        """Take one step, and say whether that was all that there is to do for now."""
        gaps = await self._database.read(self._gaps)
        self.retry.recovered()
        LAG.set(_lag(gaps))
        self._had_gaps = bool(gaps)
        resting = [gap for gap in gaps if gap.projection.is_resting()]
        left = await self._step([gap for gap in gaps if gap not in resting])
        LAG.set(_lag(resting + left))
        return not left

    def _gaps(self, connection: Connection, heads: Mapping[int, int] | None = None) -> list[_Gap]:
        heads, reached = heads or log.heads(connection), _positions(connection)
        return [
            _Gap(projection, partition, after, head)
            for projection in self._projections
            for partition, head in heads.items()
            if projection.follows(partition)
            and head > (after := reached.get((projection.name, partition), 0))
        ]

    async def _step(self, gaps: list[_Gap]) -> list[_Gap]:
        """Project a part of each gap, and give what is left of them."""
        made = [
            _Progress(gap, *await gap.projection.read(self._database, gap.partition, gap.after, gap.upto))
            for gap in gaps
        ]
        if made:
            await self._database.write(_save, made)
        return [gap._replace(after=reached) for gap, _, reached in made if reached < gap.upto]

    def _forget(self, connection: Connection) -> None:
        _take_turn(connection)
        for projection in self._projections:
            connection.execute(delete(positions).where(positions.c.projection == projection.name))
            for table in projection.tables:
                connection.execute(delete(table))


def _lag(gaps: list[_Gap]) -> int:
    widest: dict[int, int] = {}
    for gap in gaps:
        widest[gap.partition] = max(widest.get(gap.partition, 0), gap.upto - gap.after)
    return sum(widest.values())


def _positions(connection: Connection) -> dict[tuple[str, int], int]:
    return {(row.projection, row.partition): row.position for row in connection.execute(select(positions))}


def _take_turn(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(text("LOCK TABLE checkpoints IN EXCLUSIVE MODE"))


def _save(connection: Connection, made: list[_Progress]) -> None:
    _take_turn(connection)
    present, rows = _positions(connection), []
    for (projection, partition, after, _), changes, reached in made:
        if present.get((projection.name, partition), 0) == after:  # Or another projector has done this work.
            projection.save(connection, changes)
            rows.append({"projection": projection.name, "partition": partition, "position": reached})
    upsert(connection, positions, rows)
