"""What anybody may read in an arena. None of it holds a live game's secrets.

Each use case imports its own queries, so that a command which only sends it to `--arena` loads no SQLAlchemy.
"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Raw, Struct
from pydantic import BaseModel, Field

from seabattle_competition.report import Report, report_of
from seabattle_competition.rulings import Rulings
from seabattle_competition.tournament import Status, Tournament
from seabattle_engine import Reason
from seabattle_errors import NotFoundError
from seabattle_protocol import limits, names
from seabattle_protocol.entries import Entry, is_over, visible
from seabattle_protocol.tournament_stream import TournamentStream
from seabattle_readmodel.analysis.answers import Analysis
from seabattle_readmodel.answers import CURSOR, GAMES_AT_ONCE, GamePage, RatingList, TournamentPage
from seabattle_store.tournaments import Pages, find_tournament

from .arena import Arena, LocalArena
from .ids import ById, ByName, ByRules, GameId, StreamId, TournamentId
from .use_cases import use_case

Current = Annotated[bool, Field(description="Waits until the answer has every move so far.")]
Proofs = Annotated[bool, Field(description="Adds proofs that it is in the public log.")]
WithOdds = Annotated[bool, Field(description="Adds the odds of every cell before each move.")]
Cursor = Annotated[str, Field(pattern=CURSOR)]


class Paging(BaseModel, extra="forbid"):
    limit: int = Field(default=100, ge=1, le=limits.PAGE_ROWS)


class GameFilter(Paging):
    after: Cursor | None = None
    id: ById | None = None
    tournament: ById | None = None
    ladder: ByName | None = None
    bot: ByName | None = None
    rival: ByName | None = None
    loser: ByName | None = None
    rules: ByRules | None = None
    reason: Reason | None = None
    live: bool | None = None
    stopped: bool | None = None
    rated: bool | None = None
    counted: bool | None = Field(
        default=None,
        description="Whether the bots' records count it, as a rated win or draw.",
    )
    oldest_first: bool = False
    current: Current = False


class TournamentFilter(Paging):
    after: Cursor | None = None
    status: Status | None = None
    stopped: bool | None = None
    ladder: ByName | None = Field(
        default=None, description="Lists this ladder's matches, which are otherwise left out."
    )
    current: Current = False


@dataclass
class RatingLists:
    ladders: list[RatingList]


@dataclass
class Keys:
    """Ed25519 public keys in hex. `keys` has all that the arena has signed with, newest first.

    `log_key` is the one that signed the public log's latest checkpoint, as a signed note's verifier key.
    """

    key: str | None
    keys: list[str]
    log_key: str | None


@dataclass
class StreamStatus:
    """A stream is the events of a game, a tournament or a ladder. It is `open` until its last receipt."""

    id: str
    is_game: bool
    open: bool
    partition: int


class StoredEntry(Struct, gc=False):
    """An event or a receipt, as the log has it."""

    seq: int
    type: str
    body: Raw
    version: int

    def entry(self, stream: str) -> Entry:
        return Entry(stream, self.seq, self.type, bytes(self.body), self.version)


@use_case("GET /api/games")
async def list_games(arena: LocalArena, wanted: GameFilter) -> GamePage:
    """Games, newest first. For the next page, pass `next` as `after`."""
    from seabattle_readmodel import lists

    if wanted.current:
        await arena.catch_up(ratings=False)
    return await arena.database.read(lists.list_games, **wanted.model_dump(exclude={"current"}))


@use_case("GET /api/games/{id}/analysis")
async def game_analysis(arena: LocalArena, id: GameId, odds: WithOdds = False) -> Analysis:
    """Each shot of a finished game, with its chance of a hit beside the best that there was."""
    analysis = await arena.analyst.analysis(id)
    return analysis if odds else replace(analysis, moves=[replace(one, odds=None) for one in analysis.moves])


@use_case("GET /api/tournaments")
async def list_tournaments(arena: LocalArena, wanted: TournamentFilter) -> TournamentPage:
    """Tournaments and matches, newest first. For the next page, pass `next` as `after`."""
    from seabattle_readmodel import lists

    if wanted.current:
        await arena.catch_up(ratings=False)
    return await arena.database.read(lists.list_tournaments, **wanted.model_dump(exclude={"current"}))


@use_case("GET /api/ratings")
async def ratings(arena: LocalArena, rules: ByRules | None = None, current: Current = False) -> RatingLists:
    """Ratings over all history, for each ruleset or for one."""
    if current:
        await arena.catch_up()
    return RatingLists(await arena.ratings.rating_lists(rules))


@use_case("GET /api/key")
async def public_keys(arena: LocalArena) -> Keys:
    """The public key that signs receipts and the public log."""
    from seabattle_protocol.public_log.checkpoints import verifier_key
    from seabattle_store import keys, public_log

    latest, known = await arena.database.read(public_log.latest), await arena.database.read(keys.newest_first)
    log_key = verifier_key(latest.checkpoint.origin, latest.key) if latest else None
    return Keys(known[0] if known else None, known, log_key)


@use_case("GET /api/streams/{id}")
async def stream_status(arena: LocalArena, id: StreamId) -> StreamStatus:
    """Whether an id is a game's, and whether it is over."""
    from seabattle_readmodel import histories

    stream = await histories.find_stream(arena.database, id)
    return StreamStatus(id, stream.is_game, stream.open, stream.partition)


@use_case("GET /api/streams/{id}/export")
async def export(arena: LocalArena, id: StreamId, proofs: Proofs = False) -> AsyncIterator[bytes]:
    """A game, a tournament or a ladder, as `seabattle audit verify` reads it."""
    from seabattle_readmodel import histories

    return await histories.export(
        arena.database, await histories.find_stream(arena.database, id), proofs=proofs
    )


@use_case("GET /api/histories")
async def game_entries(
    arena: LocalArena, game: Annotated[list[GameId], Field(max_length=GAMES_AT_ONCE)]
) -> dict[str, list[StoredEntry]]:
    """Several games' entries at once, by game. One that does not exist is left out."""
    from seabattle_store import log

    return {
        name: [
            StoredEntry(one.seq, one.type, Raw(visible(one.body, None, over=over)), one.version)
            for one in history
        ]
        for name, history in (await arena.database.read(log.histories, game)).items()
        for over in [is_over(history)]
    }


@use_case("GET /api/tournaments/{id}/entries")
async def tournament_entries(
    arena: LocalArena, id: TournamentId, after: Annotated[int, Field(ge=0, lt=2**31)] = 0
) -> list[StoredEntry]:
    """A page of a tournament's entries after the seq `after`. It is empty until the tournament has begun."""
    from seabattle_store import log

    found = await arena.database.read(log.find, [id])
    page = await arena.database.read(log.page, id, after) if id in found and not found[id].is_game else []
    return [StoredEntry(one.seq, one.type, Raw(one.body), one.version) for one in page]


@use_case("GET /api/tournaments/{id}/rulings")
async def tournament_rulings(arena: LocalArena, id: TournamentId) -> Rulings:
    """Whether it is annulled, and which of its bots are disqualified. Its own events say neither."""
    from seabattle_readmodel.rulings import rulings_of

    return await arena.database.read(rulings_of, id)


async def ruled_report(arena: Arena, tournament: Tournament) -> Report:
    """Give its report as the rulings leave it."""
    return report_of(tournament, await tournament_rulings(arena, tournament.id))


async def histories_of(arena: Arena, games: Sequence[str]) -> dict[str, list[Entry]]:
    found = await game_entries(arena, list(games))
    return {game: [one.entry(game) for one in history] for game, history in found.items()}


async def history_of(arena: Arena, game: str) -> list[Entry]:
    found = await histories_of(arena, [game]) if names.STREAM_ID.fullmatch(game) else {}
    if game not in found:
        raise NotFoundError.named("game", game, see="seabattle game list")
    return found[game]


def pages_of(arena: Arena) -> Pages:
    """Give the function with which a tournament is loaded, and kept up to date."""

    async def page(tournament: str, after: int) -> list[Entry]:
        return [one.entry(tournament) for one in await tournament_entries(arena, tournament, after)]

    return page


async def tournament_stream(arena: Arena, tournament: str) -> TournamentStream:
    return await find_tournament(pages_of(arena), tournament)
