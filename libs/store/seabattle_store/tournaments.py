"""Reading a tournament from the log."""

from seabattle_protocol.tournament_stream import TournamentStream

from . import log
from .database import Database


async def catch_up(database: Database, stream: TournamentStream) -> None:
    async for entries in log.pages(database, stream.tournament.id, stream.seq):
        stream.take(entries)


async def load_tournament(database: Database, tournament: str) -> TournamentStream | None:
    """None if there is no such tournament."""
    first = await database.read(log.page, tournament, 0, 1)
    if not first or first[0].type != "tournament_started":
        return None
    stream = TournamentStream(first[0])
    await catch_up(database, stream)
    return stream
