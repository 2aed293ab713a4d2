"""The routes behind the organiser's screen and `seabattle contest`, and those for sign-up and trials."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from seabattle_arena.direct import DirectArena
from seabattle_contest import sign_up
from seabattle_contest.contest import DirectContest
from seabattle_contest.deadlines import Desk
from seabattle_contest.gradebook import gradebook
from seabattle_formats.moments import zone_named
from seabattle_service.responses import as_json, download, problems, text_of
from seabattle_service.streaming import Zip

from .access import Access
from .bodies import BYTES, SIGNED_IN, read_form, takes
from .sign_up_routes import sign_up_routes
from .student_routes import student_routes
from .tournament_routes import tournament_routes
from .trial_routes import trial_routes

_BODY_BYTES = 1024


@dataclass
class Deadline:
    """`at` is in Unix milliseconds. Null takes it away."""

    at: int | None


@dataclass
class CommonDeadline(Deadline):
    """`zone` is where it holds, such as `Europe/Helsinki`. Days of more time are counted there."""

    zone: str | None = None


@dataclass
class NewLink:
    places: int = sign_up.PLACES


def contest_routes(arena: DirectArena, partition: int, access: Access) -> APIRouter:
    """`partition` is the director's."""
    organisers = APIRouter(
        prefix="/contest",
        tags=["contest"],
        dependencies=[Depends(access.require_organiser)],
        responses=problems(401, 403, 404, 409, 429),
    )
    organisers.include_router(_desk_routes(arena.contest, access))
    organisers.include_router(student_routes(arena, access))
    organisers.include_router(tournament_routes(arena, partition, access))
    routes = APIRouter(prefix="/api", responses=problems(503))
    for part in (organisers, trial_routes(arena.database, partition, access)):
        routes.include_router(part)
        # A proxy with a password of its own lets the command line through under /api/arena.
        routes.include_router(part, prefix="/arena", include_in_schema=False)
    routes.include_router(sign_up_routes(arena, access))
    return routes


def _desk_routes(contest: DirectContest, access: Access) -> APIRouter:
    routes = APIRouter()

    @routes.post("/open", response_model=Desk, openapi_extra=SIGNED_IN)
    async def open_desk() -> Response:
        """Takes hand-ins again. A deadline that is still to come stays."""
        return as_json(await contest.set_open(True))

    @routes.post("/close", response_model=Desk, openapi_extra=SIGNED_IN)
    async def close_desk() -> Response:
        """Takes no more hand-ins, but from those who have more time."""
        return as_json(await contest.set_open(False))

    @routes.put("/deadline", response_model=Desk, openapi_extra=SIGNED_IN | takes(CommonDeadline))
    async def set_deadline(request: Request) -> Response:
        """Sets everybody's deadline."""
        wanted = await read_form(request, CommonDeadline, _BODY_BYTES)
        return as_json(await contest.set_deadline(wanted.at, wanted.zone))

    @routes.put("/students/{name}/deadline", response_model=Desk, openapi_extra=SIGNED_IN | takes(Deadline))
    async def extend(name: str, request: Request) -> Response:
        """Gives one student more time."""
        return as_json(await contest.extend(name, (await read_form(request, Deadline, _BODY_BYTES)).at))

    @routes.put("/sign-up", response_model=sign_up.Link, openapi_extra=SIGNED_IN | takes(NewLink))
    async def renew_link(request: Request) -> Response:
        """Makes a sign-up link, in place of any before it."""
        wanted = await read_form(request, NewLink, _BODY_BYTES)
        return as_json(await contest.renew_link(wanted.places, access.secret_of(request, wanted)))

    @routes.delete("/sign-up", status_code=204, openapi_extra=SIGNED_IN)
    async def revoke_link() -> Response:
        """Revokes it. The accounts that it made stay."""
        await contest.revoke_link()
        return Response(status_code=204)

    @routes.get(
        "/code",
        response_class=Response,
        responses={200: {"description": "A zip", "content": {"application/zip": BYTES}}},
        openapi_extra=SIGNED_IN,
    )
    async def code() -> Response:
        """Everyone's code as of her own deadline, in a folder for each account."""
        return Zip("hand-ins", contest.code())

    @routes.get(
        "/gradebook", response_class=Response, responses=text_of("text/csv", "CSV"), openapi_extra=SIGNED_IN
    )
    async def grades(
        ladder: str | None = None,
        tournament: str | None = None,
        zone: Annotated[str, Query(max_length=100)] = "UTC",
        semicolons: bool = False,
    ) -> Response:
        """A row for every student. `zone` is for its times: a name such as `Europe/Riga`, or `+03:00`."""
        wanted, listed = zone_named(zone), await contest.class_list(ladder, tournament)
        data = gradebook(listed.students, wanted, semicolons=semicolons)
        return Response(data, media_type="text/csv", headers=download("gradebook", "csv"))

    return routes
