"""The routes that read tournaments and ladders: lists, tables, live standings and exports."""

import asyncio
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Response

from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, LadderName, TournamentId
from seabattle_arena.reading import Proofs
from seabattle_arena.routing import Router
from seabattle_competition.report import Report
from seabattle_readmodel.ladder_tables import LadderCareer, ladder_career
from seabattle_readmodel.lists import reports
from seabattle_readmodel.projections.tournaments import tournament_row
from seabattle_readmodel.split import Split
from seabattle_service.responses import LINES, problems, text_of
from seabattle_service.streaming import EventStream, Export
from seabattle_store.tournaments import find_tournament, pages_in
from seabattle_tournaments import ladders

from .feeds import TournamentTail
from .splits import KeptSplits


@dataclass
class SplitAnswer:
    split: Split | None


def tournament_routes(arena: LocalArena, tail: TournamentTail, export_turns: asyncio.Semaphore) -> Router:
    routes = Router(arena, "tournaments", compressed=True)
    database, splits = arena.database, KeptSplits(arena.database)
    routes.serve(reading.list_tournaments)
    routes.serve(reading.tournament_entries, reading.tournament_rulings, responses=problems(404))

    async def report_of(tournament: str) -> str:
        if projected := await database.read(reports, [tournament]):
            return projected[tournament]
        # It may have begun since the projector last polled.
        stream = await find_tournament(pages_in(database), tournament)
        return str(tournament_row(stream, await reading.tournament_rulings(arena, tournament))["report"])

    @routes.get("/api/tournaments/{id}", response_model=Report, responses=problems(404))
    async def tournament(id: TournamentId) -> Response:
        """Progress, standings with ratings, and the crosstable for up to 64 bots."""
        return Response(await report_of(id), media_type="application/json")

    @routes.get("/api/tournaments/{id}/split", responses=problems(404, 409))
    async def split(id: TournamentId) -> SplitAnswer:
        """How much of a finished match's lead is firing and how much hiding. It may be null."""
        return SplitAnswer(await splits.of(id))

    live = text_of("text/event-stream", "One whole report a message") | problems(404)

    @routes.get("/api/tournaments/{id}/stream", responses=live)
    async def standings(id: TournamentId) -> Response:
        """The report now, and again whenever it changes. It ends with the tournament."""
        with ExitStack() as watching:
            feed = watching.enter_context(tail.watch(id))
            if not feed.report:
                report = await report_of(id)
                feed.update(feed.report or report)
            return EventStream(feed.frames(), watching.pop_all())

    @routes.get("/api/tournaments/{id}/export", responses=text_of(LINES, "JSON Lines") | problems(404))
    async def history(id: TournamentId, proofs: Proofs = False) -> Response:
        """The tournament's events and all its finished games, as `seabattle audit verify` reads them."""
        await report_of(id)
        return Export(id, await reading.export(arena, id, proofs), export_turns)

    return routes


def ladder_routes(arena: LocalArena, export_turns: asyncio.Semaphore) -> Router:
    routes = Router(arena, "ladders", [404], compressed=True)
    routes.serve(ladders.list_ladders, ladders.ladder_table)

    @routes.get("/api/ladders/{ladder}/bots/{name}")
    async def career(
        ladder: LadderName, name: BotName, entry: Annotated[int | None, Query(ge=0)] = None
    ) -> LadderCareer:
        """A bot's versions, its latest losses, and one version's record against each rival."""
        return await arena.database.read(ladder_career, ladder, name, entry)

    @routes.get("/api/ladders/{ladder}/export", responses=text_of(LINES, "JSON Lines"))
    async def ladder_history(ladder: LadderName, proofs: Proofs = False) -> Response:
        """The ladder's events, with its finished matches and their games, for `seabattle audit verify`."""
        await ladders.ladder_table(arena, ladder)
        return Export(ladder, await reading.export(arena, ladder, proofs), export_turns)

    return routes
