"""Reading a tournament from the log, in a database or through a gateway."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeAlias

from seabattle_errors import NotFoundError
from seabattle_protocol.entries import Entry
from seabattle_protocol.limits import PAGE_ENTRIES
from seabattle_protocol.tournament_stream import TournamentStream

if TYPE_CHECKING:  # Through a gateway, no SQLAlchemy is needed.
    from .database import Database

# Gives a stream's entries after a seq, up to `PAGE_ENTRIES` of them.
Pages: TypeAlias = Callable[[str, int], Awaitable[list[Entry]]]


def pages_in(database: "Database") -> Pages:
    from . import log

    return lambda stream, after: database.read(log.page, stream, after)


async def catch_up(pages: Pages, stream: TournamentStream) -> None:
    while True:
        stream.take(page := await pages(stream.tournament.id, stream.seq))
        if len(page) < PAGE_ENTRIES:
            return


async def load_tournament(pages: Pages, tournament: str) -> TournamentStream | None:
    """Load a tournament, or give None if there is no such one."""
    page = await pages(tournament, 0)
    if not page or page[0].type != "tournament_started":
        return None
    stream = TournamentStream(page[0])
    stream.take(page[1:])
    if len(page) == PAGE_ENTRIES:
        await catch_up(pages, stream)
    return stream


async def find_tournament(pages: Pages, tournament: str) -> TournamentStream:
    stream = await load_tournament(pages, tournament)
    if stream is None:
        raise NotFoundError.named("tournament", tournament, see="seabattle tournament list")
    return stream
