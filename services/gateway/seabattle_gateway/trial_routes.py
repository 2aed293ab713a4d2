"""The routes behind `bot trial`, and the trials on the My bot screen."""

from fastapi import APIRouter, Depends, Request, Response

from seabattle_contest import trials
from seabattle_contest.trials import NewTrial, Trials
from seabattle_service.responses import as_json, problems
from seabattle_store.database import Database
from seabattle_store.trials import Trial

from .access import Access
from .bodies import SIGNED_IN, read_form, takes

_BODY_BYTES = 2048


def trial_routes(database: Database, partition: int, access: Access) -> APIRouter:
    routes = APIRouter(
        prefix="/bots/{name}/trials",
        tags=["hand-ins"],
        dependencies=[Depends(access.require_author)],
        responses=problems(401, 403, 404, 409, 429),
    )

    @routes.get("", response_model=Trials, openapi_extra=SIGNED_IN)
    async def list_trials(name: str) -> Response:
        """An account's latest trials. Each one's score is at `/api/tournaments/{id}`."""
        return as_json(await database.read(trials.of_account, name))

    @routes.post("", response_model=Trial, openapi_extra=SIGNED_IN | takes(NewTrial))
    async def start_trial(name: str, request: Request) -> Response:
        """Starts an unrated match, and cancels any unfinished one of this account's."""
        wanted = await read_form(request, NewTrial, _BODY_BYTES)
        return as_json(
            await trials.start(database, partition, name, wanted, access.secret_of(request, wanted))
        )

    return routes
