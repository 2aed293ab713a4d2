"""The query service: its background work, and its routes."""

import asyncio
import json
from typing import Any

from fastapi import APIRouter

from seabattle_arena.arena import LocalArena
from seabattle_arena.routing import gather_schemas
from seabattle_protocol.schema import json_schema
from seabattle_readmodel.projector import Projector
from seabattle_service.base import Service

from .arena_routes import arena_routes
from .contest_routes import contest_routes
from .feeds import GameFeed, GameTail, TournamentFeed, TournamentTail
from .game_routes import game_routes
from .log_routes import log_routes
from .page_routes import page_routes
from .room_metrics import keep_measuring
from .tournament_routes import ladder_routes, tournament_routes

_EXPORTS_AT_ONCE = 2


class QueryService(Service):
    def __init__(self, arena: LocalArena) -> None:
        self._arena, database = arena, arena.database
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
                tasks.create_task(keep_measuring(self._arena))
        finally:
            self._games.close()
            self._tournaments.close()

    def routes(self) -> list[APIRouter]:
        arena, export_turns = self._arena, asyncio.Semaphore(_EXPORTS_AT_ONCE)
        return [
            game_routes(arena, self._games, export_turns),
            tournament_routes(arena, self._tournaments, export_turns),
            ladder_routes(arena, export_turns),
            contest_routes(arena, export_turns),
            arena_routes(arena, export_turns),
            log_routes(arena),
            page_routes(),
        ]

    def refine_openapi(self, document: dict[str, Any]) -> None:
        gather_schemas(document)
        _add_protocol_types(document)


def _add_protocol_types(document: dict[str, Any]) -> None:
    """Give events, receipts and rulesets their types from the protocol's own schema."""
    protocol = json.dumps(json_schema()["$defs"]).replace("#/$defs/", "#/components/schemas/")
    schemas = document["components"]["schemas"] = json.loads(protocol) | document["components"]["schemas"]
    event, receipt, rules = (
        {"type": "object", "$ref": f"#/components/schemas/{name}"} for name in ("Event", "Receipt", "Ruleset")
    )
    schemas["EventPage"]["properties"]["events"]["items"] = event
    schemas["Presets"]["properties"]["rules"]["items"] = schemas["GameView"]["properties"]["rules"] = rules
    for name in ("EventPage", "GameView"):
        schemas[name]["properties"]["receipt"] = {"anyOf": [receipt, {"type": "null"}]}
