"""The routes behind the Play screen."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query, Request, Response

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ChallengeId
from seabattle_arena.routing import Router
from seabattle_service.responses import address_of_client, problems
from seabattle_tournaments import challenges
from seabattle_tournaments.challenges import Challenge, Challenges, Rivals, find_rivals
from seabattle_tournaments.offers import Offers, candidates, offers_among

from .access import REFUSALS, Access
from .broker_link import BrokerLink
from .pacing import Pacing

T = TypeVar("T")

_RIVALS_SECONDS = 1


@dataclass
class NewChallenge:
    rules: str
    rival: str | None = None


class _Recent(Generic[T]):
    """However many pages ask, the servers are asked once a second."""

    def __init__(self, find: Callable[[], Awaitable[T]]) -> None:
        self._find = find
        self._asking = asyncio.Lock()
        self._good_until = 0.0

    async def get(self, *, fresh: bool = False) -> T:
        async with self._asking:
            if fresh or time.monotonic() > self._good_until:
                self._found = await self._find()
                self._good_until = time.monotonic() + _RIVALS_SECONDS
            return self._found


def guest_routes(arena: LocalArena, broker: BrokerLink, access: Access, pacing: Pacing) -> Router:
    routes, database, partition = Router(arena, "play", prefix="/api"), arena.database, arena.partition
    rivals = _Recent(lambda: find_rivals(database, broker.shared.link))
    hand_ins, refusals = _Recent(lambda: database.read(candidates)), problems(*REFUSALS)

    async def paced_guest(request: Request) -> str:
        guest = access.require_guest(request)
        pacing.count_new_game(address_of_client(request))
        return guest

    Guest = Annotated[str, Depends(paced_guest)]

    @routes.post("/guest", status_code=204, responses=problems(403))
    async def give_cookie(request: Request) -> Response:
        """Sets the cookie by which a guest is known. This and every other write needs the page's `Origin`."""
        access.give_cookie(request, response := Response(status_code=204))
        return response

    @routes.get("/rivals")
    async def list_rivals() -> Rivals:
        """Whether guests may play, and the built-ins and connected bots that they can play now."""
        return await rivals.get() if access.guests else Rivals(False, [], [])

    @routes.get("/rivals/hand-ins")
    async def list_hand_ins(
        rules: str = "traditional",
        search: Annotated[str, Query(max_length=200)] = "",
        name: Annotated[str | None, Query(max_length=200)] = None,
    ) -> Offers:
        """The hand-ins that guests can play under a preset, and why they cannot play the others.

        `search` is a part of a name or a title. The account with this `name` is always told of.
        """
        return offers_among(await hand_ins.get() if access.guests else [], rules, search, name)

    @routes.get("/challenges")
    async def mine(request: Request) -> Challenges:
        """This guest's unfinished games and invitations, and her latest finished games."""
        guest = access.guest(request)
        return await database.read(challenges.of_guest, guest) if guest else Challenges([], [])

    @routes.post("/challenges", responses=refusals)
    async def create(request: Request, guest: Guest, wanted: NewChallenge) -> Challenge:
        """Starts a game against a bot, or makes an invitation for a friend."""
        now, secret = await rivals.get(fresh=True), access.secret_of(request, (guest, wanted))
        return await database.write(
            challenges.create,
            partition,
            guest,
            wanted.rules,
            wanted.rival,
            now,
            None,
            secret,
            address=access.address(request),
        )

    @routes.get("/challenges/{id}", responses=problems(404))
    async def show(id: ChallengeId, request: Request) -> Challenge:
        """How a challenge stands."""
        return await database.read(challenges.show, id, access.guest(request))

    @routes.post("/challenges/{id}/accept", responses=refusals)
    async def accept(id: ChallengeId, guest: Guest) -> Challenge:
        """Takes the friend's seat, and starts the game."""
        return await database.write(challenges.accept, partition, id, guest)

    @routes.post("/challenges/{id}/rematch", responses=refusals)
    async def rematch(id: ChallengeId, request: Request, guest: Guest) -> Challenge:
        """The same game again. Between friends, it starts when both have asked."""
        now, address = await rivals.get(fresh=True), access.address(request)
        return await database.write(challenges.rematch, partition, id, guest, now, address=address)

    @routes.delete("/challenges/{id}", responses=refusals)
    async def withdraw(id: ChallengeId, guest: Guest) -> None:
        """Calls off a challenge whose game has not begun."""
        await database.write(challenges.withdraw, partition, id, guest)

    return routes
