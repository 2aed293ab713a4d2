"""What `--arena` reads. Anybody may, but a password that is given must be right."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from seabattle_arena.api_forms import SentEntry
from seabattle_arena.direct import DirectArena
from seabattle_protocol import limits
from seabattle_readmodel.histories import GAMES_AT_ONCE
from seabattle_readmodel.lists import CURSOR
from seabattle_service.responses import as_json
from seabattle_service.streaming import Export

from .access import Access

Limit = Annotated[int, Query(ge=1, le=limits.PAGE_ROWS)]
Filter = Annotated[str | None, Query(pattern=r"^[^\x00-\x1f]*$", max_length=120)]


def reading_routes(arena: DirectArena, access: Access) -> APIRouter:
    async def check_login(request: Request) -> None:
        await access.login(request)

    routes = APIRouter(prefix="/api/arena", include_in_schema=False, dependencies=[Depends(check_login)])
    export_turns = asyncio.Semaphore(2)

    @routes.get("/streams/{id}")
    async def stream(id: str) -> Response:
        return as_json(await arena.stream(id))

    @routes.get("/streams/{id}/export")
    async def export(id: str, proofs: bool = False) -> Response:
        return Export(id, await arena.export(await arena.stream(id), proofs=proofs), export_turns)

    @routes.get("/games")
    async def games(
        limit: Limit,
        after: Annotated[str | None, Query(pattern=f"{CURSOR}|^$")] = None,
        tournament: Filter = None,
        bot: Filter = None,
        loser: Filter = None,
        reason: Filter = None,
        rules: Filter = None,
        ladder: Filter = None,
        id: Filter = None,
        oldest_first: bool = False,
    ) -> Response:
        wanted = {"tournament": tournament, "bot": bot, "loser": loser, "reason": reason, "rules": rules}
        wanted |= {"ladder": ladder, "id": id}
        return as_json(await arena.games(limit, after=after, oldest_first=oldest_first, **wanted))

    @routes.get("/histories")
    async def histories(game: Annotated[list[str], Query(max_length=GAMES_AT_ONCE)]) -> Response:
        async with export_turns:
            found = await arena.histories(game)
        return as_json({name: [*map(SentEntry.of, history)] for name, history in found.items()})

    @routes.get("/games/{id}")
    async def game(id: str) -> Response:
        return as_json([SentEntry.of(entry) for entry in await arena.game(id)])

    @routes.get("/tournaments")
    async def tournaments(limit: Limit) -> Response:
        return as_json(await arena.tournaments(limit))

    @routes.get("/tournaments/{id}")
    async def tournament(id: str, after: Annotated[int, Query(ge=0, lt=2**31)]) -> Response:
        return as_json([SentEntry.of(entry) for entry in await arena.tournament_page(id, after)])

    @routes.get("/ratings")
    async def ratings(rules: Filter = None) -> Response:
        return as_json(await arena.ratings(rules))

    @routes.get("/keys")
    async def keys() -> Response:
        return as_json(await arena.keys())

    return routes
