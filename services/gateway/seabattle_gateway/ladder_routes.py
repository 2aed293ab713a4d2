"""The routes that make and steer ladders, and by which an author leaves one."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from seabattle_accounts.logins import Login
from seabattle_arena.direct import DirectArena
from seabattle_competition.ladder.table import LadderReport
from seabattle_protocol import limits
from seabattle_service.responses import as_json, problems
from seabattle_tournaments.ladder_form import LadderForm
from seabattle_tournaments.ladders import DirectLadders

from .access import Access
from .bodies import SIGNED_IN, read_form, takes


def ladder_routes(arena: DirectArena, partition: int, access: Access) -> APIRouter:
    async def check_login(request: Request) -> None:
        await access.login(request)

    routes = APIRouter(prefix="/ladders", tags=["ladders"], responses=problems(401, 403, 404, 409, 503))
    ladders = DirectLadders(arena, partition)
    change: dict[str, Any] = {"response_model": LadderReport, "openapi_extra": SIGNED_IN}
    organisers: dict[str, Any] = change | {"dependencies": [Depends(access.require_organiser)]}
    authors: dict[str, Any] = change | {"dependencies": [Depends(access.require_author)]}
    for_commands: dict[str, Any] = {"include_in_schema": False, "dependencies": [Depends(check_login)]}

    creation: dict[str, Any] = organisers | {"openapi_extra": SIGNED_IN | takes(LadderForm)}

    @routes.post("", **creation)
    async def create_ladder(request: Request) -> Response:
        """Makes a ladder, which begins to play at once."""
        return as_json(await ladders.create(await read_form(request, LadderForm, limits.SETUP_BYTES)))

    @routes.post("/{ladder}/pause", **organisers)
    async def pause_ladder(ladder: str) -> Response:
        """Starts no more games. Those in play go on to their end."""
        return as_json(await ladders.apply(ladder, "pause"))

    @routes.post("/{ladder}/resume", **organisers)
    async def resume_ladder(ladder: str) -> Response:
        """Goes on after a pause."""
        return as_json(await ladders.apply(ladder, "resume"))

    @routes.post("/{ladder}/close", **organisers)
    async def close_ladder(ladder: str) -> Response:
        """Ends it for good. Finished games stand, and those in play are aborted."""
        return as_json(await ladders.apply(ladder, "close"))

    @routes.delete("/{ladder}/bots/{name}", **change)
    async def leave_ladder(
        ladder: str, name: str, login: Annotated[Login, Depends(access.require_author)]
    ) -> Response:
        """Takes an account out of the table, and out of play. Its results go on counting for its rivals."""
        return as_json(await ladders.set_playing(ladder, name, plays=False, by_author=not login.is_organiser))

    @routes.put("/{ladder}/bots/{name}", **authors)
    async def join_ladder(ladder: str, name: str) -> Response:
        """Brings back an account that has left. Any other joins by itself."""
        return as_json(await ladders.set_playing(ladder, name, plays=True))

    whole = APIRouter(prefix="/api")
    whole.include_router(routes)
    # A proxy with a password of its own lets the command line through under /api/arena.
    whole.include_router(routes, prefix="/arena", include_in_schema=False)

    @whole.get("/arena/ladders", **for_commands)
    async def all_ladders() -> Response:
        return as_json(await ladders.all())

    @whole.get("/arena/ladders/{ladder}", **for_commands)
    async def one_ladder(ladder: str) -> Response:
        return as_json(await ladders.report(ladder))

    return whole
