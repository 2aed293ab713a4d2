"""The query service: its background work, and the application that serves it."""

import asyncio
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seabattle_store.database import Database, StoreError

from .arena_routes import arena_routes
from .feeds import GameFeed, GameTail, TournamentFeed, TournamentTail
from .game_routes import game_routes
from .openapi import reference_page, with_protocol_types
from .projector import Projector
from .tournament_routes import tournament_routes

_PAGE = Path(__file__).with_name("static")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        b"font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        b"require-trusted-types-for 'script'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    # A bot's own view has its secrets, and must reach no shared cache.
    (b"cache-control", b"private, no-cache"),
]


def _guarded(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        await app(scope, receive, with_headers)

    return call


class QueryService:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._projector = Projector(database)
        self._games = GameTail(database, GameFeed)
        self._tournaments = TournamentTail(database, TournamentFeed)

    def not_ready_reason(self) -> str | None:
        """Why it is not ready, if it is not."""
        return self._projector.not_ready_reason

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (self._projector.run(), self._games.run(), self._tournaments.run()):
                    tasks.create_task(job)
        finally:
            self._games.close()
            self._tournaments.close()

    def install(self, app: FastAPI) -> None:
        """Add the API and the page to an application that has the operations' routes."""
        app.title, app.version = "seabattle", version("seabattle")
        app.include_router(game_routes(self._database, self._games))
        app.include_router(tournament_routes(self._database, self._tournaments))
        app.include_router(arena_routes(self._database))
        app.mount("/static", StaticFiles(directory=_PAGE))
        app.add_middleware(_guarded)
        reference = reference_page(with_protocol_types(app.openapi()))

        @app.get("/", include_in_schema=False)
        async def page() -> Response:
            return FileResponse(_PAGE / "index.html")

        @app.get("/docs", include_in_schema=False)
        async def docs() -> Response:
            return HTMLResponse(reference)

        @app.exception_handler(StoreError)
        async def unreachable(request: Request, error: StoreError) -> Response:
            return JSONResponse(
                {"detail": "the database is out of reach; try again"}, 503, {"Retry-After": "1"}
            )
