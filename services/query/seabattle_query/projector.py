"""Keeps the projections up with the log. Any number of projectors may run at once."""

import asyncio
import time
from functools import partial
from typing import Any

from prometheus_client import Gauge
from sqlalchemy import Connection, delete, select, text

from seabattle_competition.report import report_of, summary_of
from seabattle_protocol.messages import encode
from seabattle_service.retry import Retry
from seabattle_store import log, tables
from seabattle_store.database import Database, upsert
from seabattle_store.tournaments import TournamentReader, load_tournament

from .projections import ProjectionBatch

CROSSTABLE_BOTS = 64
_MILESTONES = 400
_REST_SECONDS = 0.4

LAG = Gauge("seabattle_projection_lag_events", "Events in the log that the projections have not reached")


def tournament_row(reader: TournamentReader) -> dict[str, Any]:
    tournament = reader.tournament
    report = report_of(tournament, crosstable=len(tournament.setup.players) <= CROSSTABLE_BOTS)
    return {
        "id": tournament.id,
        "started_at": reader.started_at,
        "status": tournament.status,
        "summary": encode(summary_of(tournament)).decode(),
        "report": encode(report).decode(),
    }


def _checkpoints(connection: Connection) -> dict[int, int]:
    return {row.partition: row.position for row in connection.execute(select(tables.checkpoints))}


def _take_turn(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(text("LOCK TABLE checkpoints IN EXCLUSIVE MODE"))


def _save(
    connection: Connection, before: dict[int, int], after: dict[int, int], changes: ProjectionBatch
) -> None:
    _take_turn(connection)
    if _checkpoints(connection) == before:  # Or another projector has done this work.
        changes.save(connection)
        rows = [{"partition": partition, "position": position} for partition, position in after.items()]
        upsert(connection, tables.checkpoints, rows)


def _forget(connection: Connection) -> None:
    _take_turn(connection)
    for table in tables.PROJECTIONS:
        connection.execute(delete(table))


class Projector:
    def __init__(self, database: Database) -> None:
        self.retry = Retry("waiting_for_database", _REST_SECONDS, "starting")
        self._database = database
        self._readers: dict[str, TournamentReader] = {}
        self._report_after = 0.0

    async def run(self) -> None:
        while True:
            await self.retry.run(partial(self.catch_up, defer_big_reports=True))
            await asyncio.sleep(_REST_SECONDS)

    async def rebuild(self) -> None:
        await self._database.write(_forget)
        await self.catch_up()

    async def catch_up(self, *, defer_big_reports: bool = False) -> None:
        """Project all that is in the log now. Reports of huge tournaments may be put off."""
        heads = await self._database.read(log.heads)
        self.retry.recovered()
        if defer_big_reports and time.monotonic() < self._report_after:
            heads = {partition: head for partition, head in heads.items() if partition >= 0}
        while True:
            before = await self._database.read(_checkpoints)
            behind = {part: head for part, head in heads.items() if head > before.get(part, 0)}
            LAG.set(sum(head - before.get(partition, 0) for partition, head in behind.items()))
            if not behind:
                return
            changes, after = ProjectionBatch(), {}
            for partition, head in behind.items():
                project = self._games if partition >= 0 else self._tournaments
                after[partition] = await project(changes, partition, before.get(partition, 0), head)
            await self._database.write(_save, before, after, changes)

    async def _games(self, changes: ProjectionBatch, partition: int, after: int, upto: int) -> int:
        milestones, reached = await self._database.read(log.milestones, partition, after, upto, _MILESTONES)
        finished = {entry.stream for entry in milestones if entry.type == "game_finished"}
        for entry in milestones:
            if entry.stream not in finished:
                changes.start(entry)
        for history in (await self._database.read(log.histories, finished)).values() if finished else ():
            changes.finish(history)
        return reached

    async def _tournaments(self, changes: ProjectionBatch, partition: int, after: int, upto: int) -> int:
        began = time.monotonic()
        for stream in await self._database.read(log.touched, partition, after, upto):
            reader = self._readers.get(stream) or await load_tournament(self._database, stream)
            assert reader
            self._readers[stream] = reader
            await reader.catch_up(self._database)
            if len(reader.tournament.setup.players) > CROSSTABLE_BOTS:
                changes.tournaments.append(await asyncio.to_thread(tournament_row, reader))
                self._report_after = time.monotonic() + 4 * (time.monotonic() - began)
            else:
                changes.tournaments.append(tournament_row(reader))
            if reader.signed:
                del self._readers[stream]
        # Another projector may have seen a tournament end, so this one keeps only the latest few.
        self._readers = dict(list(self._readers.items())[-64:])
        return upto
