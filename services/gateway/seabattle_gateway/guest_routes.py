"""The routes behind the Play screen."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response

from seabattle_service.responses import address_of_client, as_json, problems
from seabattle_store.database import Database
from seabattle_tournaments import challenges
from seabattle_tournaments.challenges import Challenge
from seabattle_tournaments.rivals import Rivals, find_rivals

from .access import Access
from .bodies import read_body, takes
from .broker_link import BrokerLink
from .pacing import Pacing

_BODY_BYTES = 1024
_RIVALS_SECONDS = 1


@dataclass
class NewChallenge:
    rules: str
    rival: str | None = None


@dataclass
class Challenges:
    challenges: list[Challenge]


class _RecentRivals:
    """However many pages ask, the servers are asked once a second."""

    def __init__(self, database: Database, broker: BrokerLink) -> None:
        self._database = database
        self._broker = broker
        self._asking = asyncio.Lock()
        self._found = Rivals(True, [], [])
        self._good_until = 0.0

    async def get(self, *, fresh: bool = False) -> Rivals:
        async with self._asking:
            if fresh or time.monotonic() > self._good_until:
                self._found = await find_rivals(self._database, self._broker.shared.link)
                self._good_until = time.monotonic() + _RIVALS_SECONDS
            return self._found


def guest_routes(
    database: Database, partition: int, broker: BrokerLink, access: Access, pacing: Pacing
) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["play"], responses=problems(503))
    rivals = _RecentRivals(database, broker)
    write: dict[str, Any] = {"response_model": Challenge, "responses": problems(401, 403, 404, 409, 429)}

    def starter(request: Request) -> str:
        guest = access.require_guest(request)
        pacing.count_new_game(address_of_client(request))
        return guest

    def started(challenge: Challenge) -> Response:
        database.announce()
        return as_json(challenge)

    @routes.post("/guest", status_code=204, responses=problems(403))
    async def guest(request: Request) -> Response:
        """Sets the cookie by which a guest is known. This and every other write needs the page's `Origin`."""
        access.give_cookie(request, response := Response(status_code=204))
        return response

    @routes.get("/rivals", response_model=Rivals)
    async def list_rivals() -> Response:
        """Whether guests may play, and the bots that they can play now."""
        return as_json(await rivals.get() if access.guests else Rivals(False, [], []))

    @routes.get("/challenges", response_model=Challenges)
    async def mine(request: Request) -> Response:
        """This guest's unfinished games and invitations."""
        guest = access.guest(request)
        return as_json(Challenges(await database.read(challenges.unfinished, guest) if guest else []))

    @routes.post("/challenges", openapi_extra=takes(NewChallenge), **write)
    async def create(request: Request) -> Response:
        """Starts a game against a bot, or makes an invitation for a friend."""
        guest, wanted = starter(request), await read_body(request, NewChallenge, _BODY_BYTES)
        now, secret = await rivals.get(fresh=True), access.secret_of(request, guest, wanted)
        made = database.write(
            challenges.create, partition, guest, wanted.rules, wanted.rival, now, None, secret
        )
        return started(await made)

    @routes.get("/challenges/{id}", response_model=Challenge, responses=problems(404))
    async def show(id: str, request: Request) -> Response:
        """How a challenge stands."""
        return as_json(await database.read(challenges.show, id, access.guest(request)))

    @routes.post("/challenges/{id}/accept", **write)
    async def accept(id: str, request: Request) -> Response:
        """Takes the friend's seat, and starts the game."""
        return started(await database.write(challenges.accept, partition, id, starter(request)))

    @routes.post("/challenges/{id}/rematch", **write)
    async def rematch(id: str, request: Request) -> Response:
        """The same game again. Between friends, it starts when both have asked."""
        guest, now = starter(request), await rivals.get(fresh=True)
        return started(await database.write(challenges.rematch, partition, id, guest, now))

    @routes.delete("/challenges/{id}", status_code=204, responses=problems(401, 403, 404, 409, 429))
    async def withdraw(id: str, request: Request) -> Response:
        """Calls off a challenge whose game has not begun."""
        await database.write(challenges.withdraw, partition, id, starter(request))
        return Response(status_code=204)

    return routes
