"""The gateway as a service. Its state is in the database, so any number may run."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter

from seabattle_accounts.logins import Logins
from seabattle_accounts.users import ChangeUser
from seabattle_arena.direct import DirectArena
from seabattle_bus.clock import AttentiveClock
from seabattle_contest.intake import Intake
from seabattle_service.base import Service
from seabattle_store.database import StoreError
from seabattle_tournaments import challenges
from seabattle_tournaments.jobs.forms import Policy

from .access import Access
from .author_routes import author_routes
from .broker_link import BrokerLink
from .contest_routes import contest_routes
from .guest_routes import guest_routes
from .ladder_routes import ladder_routes
from .organiser_routes import organiser_routes
from .pacing import Pacing
from .players import Players
from .reading_routes import reading_routes
from .session_routes import session_routes
from .worker_routes import worker_routes

_SWEEP_SECONDS = 30


class Gateway(Service):
    def __init__(
        self,
        arena: DirectArena,
        change_user: ChangeUser,
        partition: int,
        *,
        organiser_token: str,
        policy: Policy,
        public_url: str | None = None,
        guests: bool = True,
    ) -> None:
        """`partition` is the director's."""
        database = arena.database
        self._arena = arena
        self._partition = partition
        self._policy = policy
        # Embedded, the referee stands still whenever we do, and its own clock allows for that.
        self._clock = None if arena.embedded else AttentiveClock()
        self._broker = BrokerLink(database, arena.bus(), self._clock)
        self._access = Access(Logins(database, organiser_token), public_url, guests=guests)
        self._pacing = Pacing()
        self._intake = Intake(database)
        self._players = Players(database, self._broker, self._access, self._pacing, change_user)

    def not_ready_reason(self) -> str | None:
        return self._broker.retry.waiting_for

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            if self._clock:
                tasks.create_task(self._clock.run())
            tasks.create_task(self._broker.run())
            tasks.create_task(self._intake.run())
            tasks.create_task(self._players.cut_off_flooders())
            tasks.create_task(self._players.dismiss_changed())
            while True:
                await asyncio.sleep(_SWEEP_SECONDS)
                with suppress(StoreError):
                    await self._arena.database.write(challenges.sweep, self._partition)

    def routes(self) -> list[APIRouter]:
        playing = APIRouter()
        playing.add_api_websocket_route("/api/play", self._players.serve)
        return [
            playing,
            guest_routes(self._arena.database, self._partition, self._broker, self._access, self._pacing),
            session_routes(self._access),
            author_routes(self._arena.database, self._access, self._policy, self._intake),
            worker_routes(self._arena.database, self._access, self._policy),
            reading_routes(self._arena, self._access),
            organiser_routes(self._arena, self._partition, self._access),
            ladder_routes(self._arena, self._partition, self._access),
            contest_routes(self._arena, self._partition, self._access),
        ]
