"""/api/ladders: tables, each bot's versions, and exports."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Response

from seabattle_competition.ladder.table import LadderReport
from seabattle_readmodel.histories import export, find_stream
from seabattle_readmodel.ladder_tables import (
    LadderCareer,
    LadderList,
    ladder_career,
    ladder_report,
    list_ladders,
)
from seabattle_service.responses import LINES, as_json, problems, text_of
from seabattle_service.streaming import Export
from seabattle_store.database import Database

from .parameters import Proofs


def ladder_routes(database: Database) -> APIRouter:
    routes = APIRouter(prefix="/api/ladders", tags=["ladders"], responses=problems(503))
    export_turns = asyncio.Semaphore(2)

    @routes.get("", response_model=LadderList)
    async def ladders() -> Response:
        """Every ladder, newest first."""
        return as_json(await database.read(list_ladders))

    @routes.get("/{ladder}", response_model=LadderReport, responses=problems(404))
    async def table(ladder: str) -> Response:
        """Each bot's present version, best first, with its rating and its games so far."""
        return as_json(await database.read(ladder_report, ladder))

    @routes.get("/{ladder}/bots/{name}", response_model=LadderCareer, responses=problems(404))
    async def career(ladder: str, name: str, entry: Annotated[int | None, Query(ge=0)] = None) -> Response:
        """A bot's versions, its latest losses, and one version's record against each rival."""
        return as_json(await database.read(ladder_career, ladder, name, entry))

    lines = text_of(LINES, "JSON Lines") | problems(404)

    @routes.get("/{ladder}/export", response_class=Response, responses=lines)
    async def ladder_history(ladder: str, proofs: Proofs = False) -> Response:
        """The ladder's events, with its finished matches and their games, for `seabattle audit verify`."""
        await database.read(ladder_report, ladder)
        lines = await export(database, await find_stream(database, ladder), proofs=proofs)
        return Export(ladder, lines, export_turns)

    return routes
