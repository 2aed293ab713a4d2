"""Each tournament's summary and report, ready to send."""

import asyncio
import time
from typing import Any, TypeAlias

from sqlalchemy import Connection

from seabattle_competition.report import report_of, summary_of
from seabattle_competition.rulings import NO_RULINGS, Rulings
from seabattle_protocol.messages import encode
from seabattle_protocol.tournament_stream import TournamentStream
from seabattle_store import log, tables
from seabattle_store.database import Database, upsert
from seabattle_store.partitions import CONTEST_PARTITION, holds_games
from seabattle_store.tournaments import catch_up, load_tournament, pages_in

from .base import Projection, skipping_unreadable

Row: TypeAlias = dict[str, Any]
CROSSTABLE_BOTS = 64
_STREAMS_KEPT = 64
_POSITIONS_A_STEP = 20_000  # Some hundreds of a ladder's matches. It bounds a step's memory.


def tournament_row(stream: TournamentStream, rulings: Rulings = NO_RULINGS) -> Row:
    tournament = stream.tournament
    report = report_of(tournament, rulings, crosstable=len(tournament.setup.players) <= CROSSTABLE_BOTS)
    return {
        "id": tournament.id,
        "started_at": stream.started_at,
        "status": tournament.status,
        "summary": encode(summary_of(tournament, rulings)).decode(),
        "report": encode(report).decode(),
        "rated": tournament.setup.rated,
        "ladder": tournament.setup.ladder or "",
    }


class Tournaments(Projection[list[Row]]):
    name = "tournaments"
    tables = (tables.tournaments,)

    def __init__(self) -> None:
        self._streams: dict[str, TournamentStream] = {}
        self._ladders: set[str] = set()  # The other streams in a director's partition.
        self._finished: dict[str, Row] = {}  # The last step's, since a long tournament spans many steps.
        self._resting_until = 0.0

    def follows(self, partition: int) -> bool:
        return not holds_games(partition) and partition != CONTEST_PARTITION

    def is_resting(self) -> bool:
        """Rest after a huge tournament's report, so that those get a fifth of a service's time at most."""
        return time.monotonic() < self._resting_until

    async def read(self, database: Database, partition: int, after: int, upto: int) -> tuple[list[Row], int]:
        began, upto = time.monotonic(), min(upto, after + _POSITIONS_A_STEP)
        rows, finished = [], dict[str, Row]()
        for tournament in await database.read(log.touched, partition, after, upto):
            with skipping_unreadable(self):
                if tournament in self._ladders:
                    continue
                if tournament in self._finished:
                    rows.append(finished.setdefault(tournament, self._finished[tournament]))
                elif stream := await self._caught_up(database, tournament):
                    rows.append(await self._row(stream, began))
                    finished |= {tournament: rows[-1]} if stream.signed else {}
                else:
                    self._ladders.add(tournament)
        self._finished = finished
        # Another projector may have seen a tournament end, so this one keeps only the latest few.
        self._streams = dict(list(self._streams.items())[-_STREAMS_KEPT:])
        return rows, upto

    async def _caught_up(self, database: Database, tournament: str) -> TournamentStream | None:
        if stream := self._streams.pop(tournament, None):
            await catch_up(pages_in(database), stream)
        else:
            stream = await load_tournament(pages_in(database), tournament)
        if stream and not stream.signed:
            self._streams[tournament] = stream
        return stream

    async def _row(self, stream: TournamentStream, began: float) -> Row:
        if len(stream.tournament.setup.players) <= CROSSTABLE_BOTS:
            return tournament_row(stream)
        row = await asyncio.to_thread(tournament_row, stream)
        self._resting_until = time.monotonic() + 4 * (time.monotonic() - began)
        return row

    def save(self, connection: Connection, changes: list[Row]) -> None:
        upsert(connection, tables.tournaments, changes)
