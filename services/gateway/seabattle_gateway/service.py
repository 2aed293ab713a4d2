"""The gateway as a service. Its state is in the database, so any number may run."""

import asyncio
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Depends

from seabattle_accounts.logins import Logins
from seabattle_arena.arena import LocalArena
from seabattle_arena.routing import Router, gather_schemas
from seabattle_bus.clock import AttentiveClock
from seabattle_contest.intake import Intake
from seabattle_errors import UnavailableError
from seabattle_service.base import Service
from seabattle_store import allowances
from seabattle_store.database import StoreError
from seabattle_tournaments import challenges
from seabattle_tournaments.jobs import work

from .access import Access
from .author_routes import author_routes
from .broker_link import BrokerLink
from .guest_routes import guest_routes
from .organiser_routes import organiser_routes
from .pacing import Pacing
from .players import Players
from .sign_in_routes import sign_in_routes

_SWEEP_SECONDS = 30


class Gateway(Service):
    def __init__(
        self, arena: LocalArena, *, organiser_token: str, public_url: str | None = None, guests: bool = True
    ) -> None:
        database = arena.database
        self._arena = arena
        # Embedded, the referee stands still whenever we do, and its own clock allows for that.
        self._clock = None if arena.embedded else AttentiveClock()
        self._broker = BrokerLink(database, arena.bus(), self._clock)
        self._access = Access(database, Logins(database, organiser_token), public_url, guests=guests)
        self._pacing = Pacing()
        self._intake = Intake(database)
        self._players = Players(database, self._broker, self._access, self._pacing, arena.change_user)
        self._has_stopped = False

    def not_ready_reason(self) -> str | None:
        return self._broker.retry.waiting_for

    async def run(self) -> None:
        try:
            await self._run()
        finally:  # The server would wait for the workers that wait for news.
            self._has_stopped = True
            self._arena.database.news.announce("jobs")

    async def _refuse_if_stopped(self) -> None:
        if self._has_stopped:
            raise UnavailableError("the gateway is stopping")

    async def _run(self) -> None:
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
                    await self._arena.database.write(challenges.sweep, self._arena.partition)
                    await self._arena.database.write(allowances.sweep)

    def routes(self) -> list[APIRouter]:
        arena, access, playing = self._arena, self._access, APIRouter()
        playing.add_api_websocket_route("/api/play", self._players.serve)
        workers = Router(arena, "workers", login=access.require_worker, include_in_schema=False)
        workers.serve(work.poll, work.archive, work.seeds, work.busy_rivals, work.add_logs, work.report)
        workers.serve(work.await_news, dependencies=[Depends(self._refuse_if_stopped)])
        return [
            playing,
            workers,
            guest_routes(arena, self._broker, access, self._pacing),
            sign_in_routes(arena, access),
            *author_routes(arena, access, self._intake),
            *organiser_routes(arena, access),
        ]

    def refine_openapi(self, document: dict[str, Any]) -> None:
        gather_schemas(document)
