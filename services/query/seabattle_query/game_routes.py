"""/api/games: lists, boards, events, live streams and exports."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, Query, Request, Response
from msgspec import Raw

from seabattle_accounts.logins import Logins
from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import GameId
from seabattle_arena.reading import Proofs
from seabattle_arena.routing import Router
from seabattle_errors import NotFoundError
from seabattle_protocol import limits
from seabattle_protocol.entries import is_over
from seabattle_readmodel.boards import GameView, events_of, game_view
from seabattle_readmodel.histories import find_game
from seabattle_service.compression import forbid_compression
from seabattle_service.responses import LINES, address_of_client, as_json, download, problems, text_of
from seabattle_service.streaming import EventStream
from seabattle_store import log
from seabattle_store.database import StoreError
from seabattle_store.export import game_lines
from seabattle_store.proofs import game_with_proof

from .feeds import GameTail

_MAX_SEQ = 1_000_000
_LOOK_SECONDS = 10
_WAIT_SECONDS = 30
_BASIC: dict[str, Any] = {"security": [{}, {"bot": []}]}


@dataclass
class EventPage:
    events: list[dict[str, Any]]
    receipt: dict[str, Any] | None
    next: int | None


def game_routes(arena: LocalArena, tail: GameTail, export_turns: asyncio.Semaphore) -> Router:
    routes, database = Router(arena, "games", compressed=True), arena.database
    routes.serve(reading.list_games)
    logins = Logins(database)
    one: dict[str, Any] = {"openapi_extra": _BASIC, "responses": problems(401, 404, 429)}

    async def viewer(id: GameId, request: Request) -> int | None:
        """The seat of the bot that has logged in, if it has one in this game."""
        login = await logins.check(request.headers.get("authorization", ""), address_of_client(request))
        if login is None:
            return None
        # By account, not by player's name: a local bot of another run may have the same name.
        stream = (await database.read(log.find, [id])).get(id)
        seats = [stream.account0, stream.account1] if stream else []
        if login.name not in seats:
            return None
        forbid_compression(request)  # Its fleet and its salt stand beside what its rival chose.
        return seats.index(login.name)

    Viewer = Annotated[int | None, Depends(viewer)]

    async def take_turn() -> AsyncIterator[None]:
        async with export_turns:
            yield

    routes.serve(
        reading.game_entries, responses=problems(404), dependencies=[Depends(take_turn, scope="function")]
    )

    routes.serve(reading.game_analysis, responses=problems(404, 409, 429))

    @routes.get("/api/games/{id}", **one)
    async def game(
        id: GameId, seat: Viewer, seq: Annotated[int | None, Query(ge=1, le=_MAX_SEQ)] = None
    ) -> GameView:
        """Both boards, now or after the event `seq`. They are fogged while the game is live."""
        return game_view(await find_game(database, id), seat, seq)

    @routes.get("/api/games/{id}/events", response_model=EventPage, **one)
    async def events(
        id: GameId,
        seat: Viewer,
        after: Annotated[int, Query(ge=0, le=_MAX_SEQ)] = 0,
        limit: Annotated[int, Query(ge=1, le=limits.PAGE_ROWS)] = limits.PAGE_ROWS,
        wait: Annotated[int, Query(ge=0, le=_WAIT_SECONDS)] = 0,
    ) -> Response:
        """The events after the seq `after`, and the receipt once the game is over.

        If there is no such game yet, it will `wait` for so many seconds, and answers as soon as that begins.
        """
        if wait:
            with tail.watch(id) as feed, suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    while not (feed.history or feed.ended):
                        await feed.changed.wait()
        history = await find_game(database, id)
        seen = events_of(history, seat)
        page = {
            "events": [Raw(entry.body) for entry in seen[after : after + limit]],
            "receipt": Raw(history[-1].body) if is_over(history) else None,
            "next": after + limit if after + limit < len(seen) else None,
        }
        return as_json(page)

    live = text_of("text/event-stream", "One event a message") | {204: {"description": "Nothing is left"}}

    @routes.get(
        "/api/games/{id}/stream",
        openapi_extra=_BASIC,
        responses=live | problems(401, 404, 429),
    )
    async def stream(
        id: GameId,
        seat: Viewer,
        after: Annotated[int, Query(ge=0, le=_MAX_SEQ)] = 0,
        last_event_id: Annotated[int, Header(ge=0, le=_MAX_SEQ)] = 0,
    ) -> Response:
        """The game's events as they happen, each with its `seq` as id. It ends after `game_finished`."""
        after = last_event_id or after
        with ExitStack() as watching:
            feed = watching.enter_context(tail.watch(id))
            try:
                await asyncio.wait_for(feed.polled.wait(), _LOOK_SECONDS)
            except TimeoutError:
                raise StoreError from None
            if not feed.history:
                raise NotFoundError.named("game", id)
            if is_over(feed.history) and after >= feed.last_seq:
                return Response(status_code=204)
            return EventStream(feed.frames(seat, after), watching.pop_all())

    whole = text_of(LINES, "JSON Lines") | problems(401, 404, 429)

    @routes.get("/api/games/{id}/export", openapi_extra=_BASIC, responses=whole)
    async def export(id: GameId, seat: Viewer, proofs: Proofs = False) -> Response:
        """The game as `seabattle audit verify` reads it."""
        lines = game_lines(await find_game(database, id), seat)
        if proofs:
            lines = await game_with_proof(database, lines)
        return Response(lines, media_type=LINES, headers=download(id))

    return routes
