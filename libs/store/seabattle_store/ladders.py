"""Ladders in the database: their streams, and the tables that the director keeps beside them."""

from collections.abc import Iterable, Mapping

import msgspec
from sqlalchemy import Connection, delete, func, select

from seabattle_competition.elo import Score
from seabattle_competition.ladder.events import LadderCreated
from seabattle_competition.ladder.table import LadderSummary, Table
from seabattle_protocol.ladder_stream import FIRST_TYPE, LADDER_EVENTS, LadderStream

from . import log
from .database import Database, upsert
from .tables import ladder_meetings, ladders, streams


async def load_ladder(database: Database, name: str) -> LadderStream | None:
    """Load a ladder, or give None if there is no such one."""
    first = await database.read(log.page, name, 0, 1)
    if not first or first[0].type != FIRST_TYPE:
        return None
    stream = LadderStream(first[0])
    async for entries in log.pages(database, name, after=1):
        stream.take(entries)
    return stream


def setup_of(connection: Connection, name: str) -> LadderCreated:
    return LADDER_EVENTS.expect(log.first_entries(connection, [name])[name], LadderCreated)


def has_id_of_a_match(connection: Connection, name: str) -> bool:
    """Say whether some stream's id starts as those of that ladder's matches do."""
    query = select(streams.c.id).where(streams.c.id >= f"{name}-m0", streams.c.id < f"{name}-m:")
    return connection.scalar(query.limit(1)) is not None


def save(connection: Connection, summary: LadderSummary, table: Table) -> None:
    texts = {"summary": msgspec.json.encode(summary).decode(), "ratings": msgspec.json.encode(table).decode()}
    upsert(connection, ladders, [{"name": summary.name, "created_at": summary.created_at} | texts])


def add_results(connection: Connection, name: str, results: Iterable[tuple[tuple[int, int], Score]]) -> None:
    rows = [
        {"ladder": name, "entry": entry, "rival": rival} | own._asdict()
        for (one, other), score in results
        for entry, rival, own in ((one, other, score), (other, one, score.for_rival()))
    ]
    upsert(connection, ladder_meetings, rows, adding=Score._fields)


def replace_results(connection: Connection, name: str, results: Mapping[tuple[int, int], Score]) -> None:
    """Put these in place of all that their versions had against anybody."""
    own = ladder_meetings.c.entry.in_({entry for entries in results for entry in entries})
    connection.execute(delete(ladder_meetings).filter_by(ladder=name).where(own))
    add_results(connection, name, results.items())


def versions_at_play(connection: Connection, account: str) -> set[str]:
    """Give the versions with which an account stands on ladders that are not over."""
    query = select(ladders.c.ratings).join(streams, streams.c.id == ladders.c.name).where(streams.c.open)
    tables = (msgspec.json.decode(text, type=Table) for text in connection.scalars(query))
    return {
        one.version
        for table in tables
        for one in table.versions
        if one.account == account and one.version and table.current.get(one.bot) == one.entry
    }


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(ladders)) or 0


def summaries(connection: Connection) -> list[LadderSummary]:
    """Give every ladder's summary, newest first."""
    query = select(ladders.c.summary).order_by(ladders.c.created_at.desc(), ladders.c.name)
    return [msgspec.json.decode(text, type=LadderSummary) for text in connection.scalars(query)]


def find(connection: Connection, name: str) -> tuple[LadderSummary, Table] | None:
    row = connection.execute(select(ladders).where(ladders.c.name == name)).first()
    if row is None:
        return None
    return msgspec.json.decode(row.summary, type=LadderSummary), msgspec.json.decode(row.ratings, type=Table)


def meetings(connection: Connection, name: str) -> dict[tuple[int, int], Score]:
    """Give the results of each pair of versions once."""
    query = (
        select(ladder_meetings)
        .filter_by(ladder=name)
        .where(ladder_meetings.c.entry < ladder_meetings.c.rival)
    )
    return {
        (row.entry, row.rival): Score(row.wins, row.losses, row.draws) for row in connection.execute(query)
    }


def results_of(connection: Connection, name: str, entry: int) -> dict[int, Score]:
    """Give a version's results, by the rival's entry."""
    rows = connection.execute(select(ladder_meetings).filter_by(ladder=name, entry=entry))
    return {row.rival: Score(row.wins, row.losses, row.draws) for row in rows}
