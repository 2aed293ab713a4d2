"""A tournament's own bots: their lease, their accounts and their clients."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from secrets import token_hex
from typing import TypeAlias

from seabattle_arena.arena import Arena
from seabattle_errors import CommandError, UnavailableError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import Brain
from seabattle_service.tasks import background
from seabattle_tournaments import hosting

from .broker_users import Users
from .client import HostedClient

# By then the director has seen our lease, and counts our games again.
_NOTICE_SECONDS = 1
_POLL_SECONDS = 0.2

Bots: TypeAlias = Mapping[str, tuple[Brain, Callable[[], Hello]]]

_RENEW_SECONDS = 0.2


class Host:
    def __init__(self, arena: Arena, users: Users) -> None:
        self._arena = arena
        self._users = users

    @asynccontextmanager
    async def running(self, tournament: str, bots: Bots) -> AsyncIterator[Callable[[], bool]]:
        """Run a tournament's bots.

        The function that it gives says whether all have heard the end of their games.
        """
        async with self._holding_lease(tournament) as holder:
            try:
                connecting = self._create_clients(tournament, bots, holder)
                # One shows that the broker will have us. Play need not wait for hundreds more.
                clients = [first] if (first := await anext(connecting, None)) else []
                async with aclosing(connecting), background(self._play(tournament, clients, connecting)):
                    yield lambda: all(client.is_idle for client in clients)
            finally:
                await self.delete_accounts(tournament)

    async def _create_clients(self, tournament: str, bots: Bots, holder: str) -> AsyncGenerator[HostedClient]:
        earlier = set(await hosting.add_accounts(self._arena, tournament, list(bots)))
        accounts, players = [names.run_account(tournament, bot) for bot in bots], iter(bots.values())
        async with aclosing(self._users.create(accounts, earlier, holder)) as buses:
            async for bus in buses:
                yield HostedClient(bus, *next(players))

    async def _play(
        self, tournament: str, clients: list[HostedClient], more: AsyncIterator[HostedClient]
    ) -> None:
        await await_room(partial(hosting.busy_rivals, self._arena, tournament), self._arena.warn)
        async with asyncio.TaskGroup() as group:
            for client in clients:
                group.create_task(client.run(patient=True))
            async for client in more:
                clients.append(client)
                group.create_task(client.run(patient=True))

    async def delete_accounts(self, tournament: str) -> None:
        """Delete the accounts of a tournament that cannot go on, as far as the servers can be reached.

        Until then another host may have them.
        """
        with suppress(UnavailableError):
            if spent := await hosting.spent_accounts(self._arena, tournament):
                await self._users.delete(spent)
            await hosting.drop_accounts(self._arena, tournament)

    @asynccontextmanager
    async def _holding_lease(self, tournament: str) -> AsyncIterator[str]:
        holder = token_hex(8)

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
                yield holder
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
