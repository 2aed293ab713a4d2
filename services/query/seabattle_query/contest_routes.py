"""The routes that read what is public of a contest."""

import asyncio

from seabattle_arena.arena import LocalArena
from seabattle_arena.routing import Router
from seabattle_contest import assignments


def contest_routes(arena: LocalArena, export_turns: asyncio.Semaphore) -> Router:
    routes = Router(arena, "contests", [404])
    routes.serve(assignments.list_contests, assignments.show_contest)
    return routes
