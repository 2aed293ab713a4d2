"""/api/tournaments: lists, reports, live standings and exports."""

import asyncio
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from seabattle_competition.report import Report
from seabattle_competition.tournament import Status
from seabattle_protocol import names
from seabattle_readmodel.histories import export, find_stream, find_tournament
from seabattle_readmodel.lists import CURSOR, TournamentPage, list_tournaments, reports
from seabattle_readmodel.projections.tournaments import tournament_row
from seabattle_readmodel.split import KeptSplits, Split
from seabattle_service.responses import LINES, as_json, problems, text_of
from seabattle_service.streaming import EventStream, Export
from seabattle_store.database import Database
from seabattle_store.tournaments import pages_in

from .feeds import TournamentTail
from .parameters import BotName, Paging, Proofs


@dataclass
class SplitAnswer:
    split: Split | None


class TournamentFilter(Paging):
    after: Annotated[str, Field(pattern=CURSOR)] | None = None
    status: Status | None = None
    stopped: bool | None = None
    ladder: BotName | None = Field(
        None, description="Lists this ladder's matches, which are otherwise left out."
    )


def tournament_routes(database: Database, tail: TournamentTail) -> APIRouter:
    routes = APIRouter(prefix="/api/tournaments", tags=["tournaments"], responses=problems(503))
    export_turns, splits = asyncio.Semaphore(2), KeptSplits(database)

    async def report_of(tournament: str) -> str:
        if names.STREAM_ID.fullmatch(tournament) and (
            projected := await database.read(reports, [tournament])
        ):
            return projected[tournament]
        # It may have begun since the projector last polled.
        return str(tournament_row(await find_tournament(pages_in(database), tournament))["report"])

    @routes.get("", response_model=TournamentPage)
    async def tournaments(wanted: Annotated[TournamentFilter, Query()]) -> Response:
        """Tournaments and matches, newest first. For the next page, pass `next` as `after`."""
        return as_json(await database.read(list_tournaments, **wanted.model_dump()))

    @routes.get("/{id}", response_model=Report, responses=problems(404))
    async def tournament(id: str) -> Response:
        """Progress, standings with ratings, and the crosstable for up to 64 bots."""
        return Response(await report_of(id), media_type="application/json")

    @routes.get("/{id}/split", response_model=SplitAnswer, responses=problems(404, 409))
    async def split(id: str) -> Response:
        """How much of a finished match's lead is firing and how much hiding. It may be null."""
        return as_json({"split": await splits.of(id)})

    live = text_of("text/event-stream", "One whole report a message") | problems(404)

    @routes.get("/{id}/stream", response_class=Response, responses=live)
    async def standings(id: str) -> Response:
        """The report now, and again whenever it changes. It ends with the tournament."""
        with ExitStack() as watching:
            feed = watching.enter_context(tail.watch(id)) if names.STREAM_ID.fullmatch(id) else None
            if feed is None or not feed.report:
                report = await report_of(id)
                assert feed
                feed.update(feed.report or report)
            return EventStream(feed.frames(), watching.pop_all())

    @routes.get(
        "/{id}/export", response_class=Response, responses=text_of(LINES, "JSON Lines") | problems(404)
    )
    async def history(id: str, proofs: Proofs = False) -> Response:
        """The tournament's events and all its finished games, as `seabattle audit verify` reads them."""
        await report_of(id)
        return Export(
            id, await export(database, await find_stream(database, id), proofs=proofs), export_turns
        )

    return routes
