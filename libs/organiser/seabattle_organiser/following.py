"""Reading a tournament from any arena."""

from seabattle_errors import NotFoundError
from seabattle_protocol.tournament_stream import TournamentStream
from seabattle_store.log import PAGE

from .arena import Arena


async def catch_up(arena: Arena, stream: TournamentStream) -> None:
    while True:
        stream.take(page := await arena.tournament_page(stream.tournament.id, stream.seq))
        if len(page) < PAGE:
            return


async def load_tournament(arena: Arena, tournament: str) -> TournamentStream | None:
    page = await arena.tournament_page(tournament, 0)
    if not page or page[0].type != "tournament_started":
        return None
    stream = TournamentStream(page[0])
    stream.take(page[1:])
    await catch_up(arena, stream)
    return stream


async def find_tournament(arena: Arena, tournament: str) -> TournamentStream:
    if stream := await load_tournament(arena, tournament):
        return stream
    raise NotFoundError.named("tournament", tournament, see="seabattle tournament list")
