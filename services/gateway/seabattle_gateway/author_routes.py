"""The routes behind `bot submit` and the My bot screen."""

import asyncio
import time
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from seabattle_accounts.logins import Login
from seabattle_contest import hand_ins
from seabattle_contest.hand_ins import Versions
from seabattle_contest.intake import Intake
from seabattle_errors import ConflictError, TooManyError
from seabattle_protocol import limits
from seabattle_runner.hand_ins.bounds import ONE_BOT, too_large
from seabattle_service.rates import Buckets
from seabattle_service.responses import as_json, download, problems, text_of
from seabattle_store.database import Database
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.forms import Policy
from seabattle_tournaments.jobs.toolchains import Toolchains, toolchains

from .access import Access
from .bodies import BYTES, SIGNED_IN, TAKES_BYTES, read_bytes


class _Uploads:
    """Each takes memory and a core's time, so an author has one at once, and only so many."""

    def __init__(self) -> None:
        self._reading: dict[str, asyncio.Task[bytes]] = {}
        self._sent = Buckets(limits.HAND_INS_A_MINUTE / 60)

    async def body_of(self, request: Request, filename: str, login: Login) -> bytes:
        """A newer upload ends one that is still being sent, whose line may have died without a word."""
        most = ONE_BOT.archive_bytes
        read = partial(read_bytes, request, most, too_large(repr(filename[:100]), most))
        if login.is_organiser:
            return await read()
        if not self._sent.take(login.name, limits.HAND_INS_A_MINUTE):
            raise TooManyError(f"an account may hand in {limits.HAND_INS_A_MINUTE} times a minute")
        if older := self._reading.get(login.name):
            older.cancel()
        reading = self._reading[login.name] = asyncio.create_task(read())
        try:
            await asyncio.wait([reading])
        finally:
            reading.cancel()
            if self._reading.get(login.name) is reading:
                del self._reading[login.name]
        if reading.cancelled():
            raise ConflictError(f"a newer hand-in of {login.name} has taken this one's place")
        return reading.result()


def author_routes(database: Database, access: Access, policy: Policy, intake: Intake) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["hand-ins"], responses=problems(503))
    uploads, refusals = _Uploads(), problems(401, 403, 404, 409, 429)
    own: dict[str, Any] = {"openapi_extra": SIGNED_IN, "dependencies": [Depends(access.require_author)]}

    async def check_login(request: Request) -> None:
        await access.login(request)

    # The command line's routes are let through a proxy with any password, so each must check that itself.
    @routes.get("/arena/toolchains", include_in_schema=False, dependencies=[Depends(check_login)])
    @routes.get("/toolchains", response_model=Toolchains)
    async def offer() -> Response:
        """What a hand-in can use: the workers' languages and Python packages, and the sandbox's limits."""
        return as_json(await toolchains(database, policy))

    @routes.post(
        "/bots/{name}/versions",
        response_model=Version,
        responses=refusals,
        openapi_extra=SIGNED_IN | TAKES_BYTES,
    )
    async def submit(
        name: str,
        filename: Annotated[str, Query(min_length=1, max_length=1000)],
        request: Request,
        login: Annotated[Login, Depends(access.require_author)],
        go_back: bool = True,
    ) -> Response:
        """Hands in one file, a zip or a tar. It answers before the build, so follow its `status`.

        Files that are an earlier version's make that one play again, unless `go_back` is false.
        """
        began = time.monotonic()
        data = await uploads.body_of(request, filename, login)
        seconds, by_organiser = time.monotonic() - began, login.is_organiser
        return as_json(
            await intake.submit(
                name, filename, data, seconds=seconds, go_back=go_back, by_organiser=by_organiser
            )
        )

    @routes.get("/bots/{name}/versions", response_model=Versions, responses=refusals, **own)
    async def list_versions(name: str) -> Response:
        """An account's versions. This and the routes below are for its author and the organiser alone."""
        found = await database.read(hand_ins.of_account, name)
        await hand_ins.explain_waiting(database, found.versions)
        return as_json(found)

    @routes.get("/bots/{name}/versions/{version}", response_model=Version, responses=refusals, **own)
    async def show(name: str, version: str) -> Response:
        """One of them, by its number, its hash, or the first seven digits or more of that."""
        found = await database.read(hand_ins.find, name, version)
        await hand_ins.explain_waiting(database, [found])
        return as_json(found)

    @routes.post("/bots/{name}/versions/{version}/choose", response_model=Version, responses=refusals, **own)
    async def choose(
        name: str, version: str, login: Annotated[Login, Depends(access.require_author)]
    ) -> Response:
        """Makes an accepted version the one that plays."""
        return as_json(await database.write(hand_ins.choose, name, version, by_organiser=login.is_organiser))

    @routes.get("/arena/bots/{name}/versions/{version}/files", include_in_schema=False, **own)
    @routes.get(
        "/bots/{name}/versions/{version}/files",
        response_class=Response,
        responses=refusals | {200: {"description": "A zip", "content": {"application/zip": BYTES}}},
        **own,
    )
    async def files(name: str, version: str) -> Response:
        """Its files."""
        found, data = await database.read(hand_ins.archive_of, name, version)
        return Response(data, media_type="application/zip", headers=download(f"{name}-{found.number}", "zip"))

    @routes.get("/arena/games/{game}/logs/{name}", include_in_schema=False, **own)
    @routes.get(
        "/bots/{name}/logs/{game}",
        response_class=Response,
        responses=refusals | text_of("text/plain", "The log"),
        **own,
    )
    async def log(name: str, game: str) -> Response:
        """What its hand-in printed in a game that is over. It is empty if there is none, or no longer."""
        return Response(await database.read(hand_ins.log_of, name, game), media_type="text/plain")

    @routes.get("/arena/games/{game}/seeds/{name}", include_in_schema=False, **own)
    async def seed(name: str, game: str) -> Response:
        return as_json([await database.read(hand_ins.seed_of, name, game)])

    return routes
