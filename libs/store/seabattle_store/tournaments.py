"""Reading a tournament from the log, in a database or through a gateway."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

from seabattle_protocol.entries import Entry
from seabattle_protocol.tournament_stream import TournamentStream

from . import log
from .database import Database

# Gives a stream's entries after a seq, up to `log.PAGE` of them.
Pages: TypeAlias = Callable[[str, int], Awaitable[list[Entry]]]


def pages_in(database: Database) -> Pages:
    return lambda stream, after: database.read(log.page, stream, after)


async def catch_up(pages: Pages, stream: TournamentStream) -> None:
    while True:
        stream.take(page := await pages(stream.tournament.id, stream.seq))
        if len(page) < log.PAGE:
            return


async def load_tournament(pages: Pages, tournament: str) -> TournamentStream | None:
    """Load a tournament, or give None if there is no such one."""
    page = await pages(tournament, 0)
    if not page or page[0].type != "tournament_started":
        return None
    stream = TournamentStream(page[0])
    stream.take(page[1:])
    if len(page) == log.PAGE:
        await catch_up(pages, stream)
    return stream
