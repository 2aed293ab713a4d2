"""The query service: its background work, and its routes."""

import asyncio
from typing import Any

from fastapi import APIRouter

from seabattle_readmodel.projector import Projector
from seabattle_service.base import Service
from seabattle_store.database import Database

from .arena_routes import arena_routes
from .feeds import GameFeed, GameTail, TournamentFeed, TournamentTail
from .game_routes import game_routes
from .ladder_routes import ladder_routes
from .log_routes import log_routes
from .openapi import add_protocol_types
from .page_routes import page_routes
from .tournament_routes import tournament_routes


class QueryService(Service):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._projector = Projector(database)
        self._games = GameTail(database, GameFeed)
        self._tournaments = TournamentTail(database, TournamentFeed)

    def not_ready_reason(self) -> str | None:
        return self._projector.retry.waiting_for

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (self._projector.run(), self._games.run(), self._tournaments.run()):
                    tasks.create_task(job)
        finally:
            self._games.close()
            self._tournaments.close()

    def routes(self) -> list[APIRouter]:
        return [
            game_routes(self._database, self._games),
            tournament_routes(self._database, self._tournaments),
            ladder_routes(self._database),
            arena_routes(self._database),
            log_routes(self._database),
            page_routes(),
        ]

    def refine_openapi(self, document: dict[str, Any]) -> None:
        add_protocol_types(document)
