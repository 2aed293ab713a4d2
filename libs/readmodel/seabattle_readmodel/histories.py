"""One game or tournament, read from the log itself, so that it is never behind."""

from collections.abc import AsyncIterator

from seabattle_errors import NotFoundError
from seabattle_protocol.contest_stream import stream_id
from seabattle_protocol.entries import Entry
from seabattle_protocol.ladder_stream import FIRST_TYPE
from seabattle_store import log
from seabattle_store.database import Database
from seabattle_store.export import game_lines, ladder_lines, ruling_lines, tournament_lines
from seabattle_store.proofs import interleaved, signed_state, with_proofs

from .rulings import contests_ruling_on


async def find_game(database: Database, game: str) -> list[Entry]:
    found = await database.read(log.histories, [game])
    if game not in found:
        raise NotFoundError.named("game", game, see="seabattle game list")
    return found[game]


async def find_stream(database: Database, name: str) -> log.Stream:
    found = await database.read(log.find, [name])
    if name not in found:
        raise NotFoundError.named("game or tournament", name, see="seabattle tournament list")
    return found[name]


async def export(database: Database, stream: log.Stream, *, proofs: bool = False) -> AsyncIterator[bytes]:
    """Export a stream as a spectator may see it.

    A contest that has ruled on it comes after it. Whatever keeps it from starting is raised here, before any
    line.
    """
    lines = _lines(database, stream)
    parts = [await with_proofs(database, stream.id, lines) if proofs else lines]
    for contest in [] if stream.is_game else await database.read(contests_ruling_on, stream.id):
        last = await database.read(log.last_entry, stream_id(contest))
        assert last
        under, upto = await signed_state(database, contest, last.seq)
        lines = ruling_lines(database, contest, upto, last.seq)
        parts.append(interleaved(database, lines, under) if proofs else lines)
    return (lines for part in parts async for lines in part)


async def _lines(database: Database, stream: log.Stream) -> AsyncIterator[bytes]:
    if stream.is_game:
        yield game_lines(await find_game(database, stream.id))
        return
    (first,) = await database.read(log.page, stream.id, 0, 1)
    async for lines in (ladder_lines if first.type == FIRST_TYPE else tournament_lines)(database, stream.id):
        yield lines
