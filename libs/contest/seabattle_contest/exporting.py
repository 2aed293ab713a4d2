"""A contest's public history, with the games that its points follow from."""

from collections.abc import AsyncIterator

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ContestName
from seabattle_arena.reading import Proofs
from seabattle_arena.use_cases import use_case
from seabattle_errors import NotFoundError
from seabattle_protocol.contest_stream import stream_id
from seabattle_store import contests, log
from seabattle_store.export import contest_lines
from seabattle_store.proofs import interleaved, signed_state


@use_case("GET /api/contests/{contest}/export")
async def export_contest(
    arena: LocalArena, contest: ContestName, proofs: Proofs = False
) -> AsyncIterator[bytes]:
    """A contest's events, with its graded matches and ladders, for `seabattle audit verify`.

    It waits a few seconds for the arena to sign the latest acts, and leaves out any that are still unsigned.
    """
    database = arena.database
    if (last := await database.read(log.last_entry, stream_id(contest))) is None:
        if await database.read(contests.exists, contest):
            empty = f"{contest} has no history yet, since it has had no account and no deadline"
            raise NotFoundError(empty, see="seabattle contest list").coded("no_history", contest=contest)
        raise NotFoundError.named("contest", contest, see="seabattle contest list")
    under, upto = await signed_state(database, contest, last.seq)
    lines = contest_lines(database, contest, upto, last.seq)
    return interleaved(database, lines, under) if proofs else lines
