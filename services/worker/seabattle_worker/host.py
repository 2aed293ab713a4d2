"""A tournament's own bots: their lease, their accounts and their clients."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeAlias

from seabattle_arena.arena import Arena
from seabattle_errors import CommandError, UnavailableError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import Brain
from seabattle_service.holders import new_holder
from seabattle_service.tasks import background
from seabattle_tournaments import hosting

from .client import HostedClient
from .ways_in import WayIn

# By then the director has seen our lease, and counts our games again.
_NOTICE_SECONDS = 1
_POLL_SECONDS = 0.2

Bots: TypeAlias = Mapping[str, tuple[Brain, Callable[[], Hello]]]
Renew: TypeAlias = Callable[[], Awaitable[None]]

_RENEW_SECONDS = 0.2


class Host:
    def __init__(self, arena: Arena, way_in: Callable[[str, Renew], WayIn]) -> None:
        """`way_in` takes the holder of the lease, and a function that raises once that has lost it."""
        self._arena = arena
        self._way_in = way_in

    @asynccontextmanager
    async def running(self, tournament: str, bots: Bots) -> AsyncIterator[Callable[[], bool]]:
        """Run a tournament's bots.

        The function that it gives says whether all have heard the end of their games.
        """
        async with self._holding_lease(tournament) as (holder, renew):
            try:
                await hosting.add_accounts(self._arena, tournament, list(bots))
                async with self._way_in(holder, renew) as bus_of:
                    clients = [
                        HostedClient(bus_of(names.run_account(tournament, bot)), *bots[bot]) for bot in bots
                    ]
                    async with background(self._play(tournament, clients)):
                        yield lambda: all(client.is_idle for client in clients)
            finally:
                with suppress(UnavailableError):
                    await hosting.drop_accounts(self._arena, tournament)

    async def _play(self, tournament: str, clients: list[HostedClient]) -> None:
        await await_room(partial(hosting.busy_rivals, self._arena, tournament), self._arena.warn)
        async with asyncio.TaskGroup() as group:
            for client in clients:
                group.create_task(client.run(patient=True))

    @asynccontextmanager
    async def _holding_lease(self, tournament: str) -> AsyncIterator[tuple[str, Renew]]:
        holder = new_holder()

        async def renew() -> None:
            if not await hosting.renew_lease(self._arena, tournament, holder):
                raise CommandError(f"another process has taken over the bots of {tournament}")

        async def keep() -> None:
            while True:
                await asyncio.sleep(_RENEW_SECONDS)
                with suppress(UnavailableError):
                    await renew()

        await renew()
        try:
            async with background(keep()):
                yield holder, renew
        finally:
            with suppress(UnavailableError, TimeoutError):
                async with asyncio.timeout(2):
                    await hosting.release_lease(self._arena, tournament, holder)


async def await_room(
    busy_rivals: Callable[[], Awaitable[list[str] | None]], warn: Callable[[str], None]
) -> None:
    """Wait until the remote bots of a host's waiting games have room for them.

    While the host was gone those games took none of the bots' capacity, which others may now fill.
    """
    looks, warned = 0, False
    while True:
        with suppress(UnavailableError):
            busy = await busy_rivals()
            if busy is None or (not busy and looks * _POLL_SECONDS >= _NOTICE_SECONDS):
                return
            if busy and not warned:
                warn(f"waiting for @{', @'.join(busy[:5])} to finish games in other tournaments")
                warned = True
        looks += 1
        await asyncio.sleep(_POLL_SECONDS)
