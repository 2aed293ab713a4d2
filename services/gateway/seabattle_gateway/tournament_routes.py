"""The organiser's routes for tournaments of accounts and built-ins."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response

from seabattle_arena.direct import DirectArena
from seabattle_competition.commands import Cancel, OrganiserAction, Pause, Resume, Withdraw
from seabattle_competition.report import Summary, summary_of
from seabattle_contest.finals import Served
from seabattle_protocol.names import typed_account
from seabattle_service.responses import as_json
from seabattle_tournaments.forecast import Forecast, forecast
from seabattle_tournaments.plans import TournamentFile
from seabattle_tournaments.seeding import seeded
from seabattle_tournaments.tournament_form import TournamentForm, tournament_of

from .access import Access
from .bodies import SIGNED_IN, read_form, takes

_FORM_BYTES = 128 * 1024


@dataclass
class Withdrawal:
    bot: str


def tournament_routes(arena: DirectArena, partition: int, access: Access) -> APIRouter:
    routes, served = APIRouter(), Served(arena, partition)
    action: dict[str, Any] = {"response_model": Summary, "openapi_extra": SIGNED_IN}

    async def entered_in(form: TournamentForm) -> TournamentFile:
        return await seeded(arena, tournament_of(form), form.seed_from)

    async def apply(tournament: str, wanted: OrganiserAction) -> Response:
        return as_json(summary_of(await served.apply_action(tournament, wanted)))

    @routes.post("/forecast", response_model=Forecast, openapi_extra=SIGNED_IN | takes(TournamentForm))
    async def check(request: Request) -> Response:
        """Who would play, best seed first, how many games, and about how long. It starts nothing."""
        form = await read_form(request, TournamentForm, _FORM_BYTES)
        return as_json(await forecast(arena, await entered_in(form)))

    @routes.post("/tournaments", response_model=Summary, openapi_extra=SIGNED_IN | takes(TournamentForm))
    async def start(request: Request) -> Response:
        """Starts it, and answers once it has begun."""
        form = await read_form(request, TournamentForm, _FORM_BYTES)
        return as_json(
            summary_of(await served.start(await entered_in(form), access.secret_of(request, form)))
        )

    @routes.post("/tournaments/{id}/pause", **action)
    async def pause(id: str) -> Response:
        """Starts no more games. Those in play go on to their end."""
        return await apply(id, Pause())

    @routes.post("/tournaments/{id}/resume", **action)
    async def resume(id: str) -> Response:
        """Goes on after a pause."""
        return await apply(id, Resume())

    @routes.post("/tournaments/{id}/cancel", **action)
    async def cancel(id: str) -> Response:
        """Ends it now. Finished games stand, and those in play are aborted."""
        return await apply(id, Cancel())

    @routes.post(
        "/tournaments/{id}/withdraw", response_model=Summary, openapi_extra=SIGNED_IN | takes(Withdrawal)
    )
    async def withdraw(id: str, request: Request) -> Response:
        """Takes a bot out. It forfeits the games that it has not finished."""
        wanted = await read_form(request, Withdrawal, _FORM_BYTES)
        return await apply(id, Withdraw(typed_account(wanted.bot)))

    return routes
