"""The routes that read what is public of a contest."""

import asyncio

from fastapi import Response

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ContestName
from seabattle_arena.reading import Proofs
from seabattle_arena.routing import Router
from seabattle_contest import assignments
from seabattle_contest.exporting import export_contest
from seabattle_contest.house_rules import show_house_rules
from seabattle_service.responses import LINES, text_of
from seabattle_service.streaming import Export


def contest_routes(arena: LocalArena, export_turns: asyncio.Semaphore) -> Router:
    routes = Router(arena, "contests", [404], compressed=True)
    routes.serve(assignments.list_contests, assignments.show_contest, show_house_rules)

    @routes.serve_as(export_contest, responses=text_of(LINES, "JSON Lines"))
    async def contest_history(contest: ContestName, proofs: Proofs = False) -> Response:
        return Export(contest, await export_contest(arena, contest, proofs), export_turns)

    return routes
