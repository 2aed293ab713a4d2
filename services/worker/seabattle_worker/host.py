"""A tournament's own bots: their lease, their accounts and their clients."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from secrets import token_hex
from typing import Protocol

from seabattle_accounts import hellos, kinds
from seabattle_bus.link import Bus
from seabattle_errors import CommandError, UnavailableError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import Brain
from seabattle_service.tasks import background
from seabattle_store import leases
from seabattle_store.database import Database, StoreError

from .client import HostedClient
from .rivals import await_room

_RENEW_SECONDS = 0.2


class BrokerUsers(Protocol):
    async def create(self, account: str) -> Bus:
        """Make the account's user, and give its way in."""

    async def disconnect(self, account: str) -> None: ...

    async def delete(self, account: str) -> None: ...


class Host:
    def __init__(self, database: Database, bus: Bus, users: BrokerUsers, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._database = database
        self._bus = bus
        self._users = users

    @asynccontextmanager
    async def running(
        self, tournament: str, bots: Mapping[str, tuple[Brain, Callable[[], Hello]]]
    ) -> AsyncIterator[Callable[[], bool]]:
        """Gives a function that says whether every bot has heard the end of its games."""
        async with _holding_lease(self._database, tournament):
            try:
                earlier = await self._add_accounts(tournament, bots)
                connecting = self._create_clients(tournament, bots, earlier)
                # One shows that the broker will have us. Play need not wait for hundreds more.
                clients = [first] if (first := await anext(connecting, None)) else []
                async with aclosing(connecting), background(self._play(tournament, clients, connecting)):
                    yield lambda: all(client.is_idle for client in clients)
            finally:
                await self.delete_accounts(tournament)

    async def _add_accounts(self, tournament: str, bots: Iterable[str]) -> set[str]:
        """Gives those that an earlier host had made."""
        earlier = set(await self._database.read(kinds.run_accounts, tournament))
        await self._database.write(hellos.forget, earlier)  # No game starts until our bots have said theirs.
        await self._database.write(kinds.add_run_accounts, tournament, list(bots))
        return earlier

    async def _create_clients(
        self, tournament: str, bots: Mapping[str, tuple[Brain, Callable[[], Hello]]], earlier: set[str]
    ) -> AsyncGenerator[HostedClient]:
        async with self._bus.connect() as link:
            for bot, (brain, hello) in bots.items():
                account = names.run_account(tournament, bot)
                await link.declare_inbox(account)
                bus = await self._users.create(account)
                if account in earlier:
                    await self._users.disconnect(account)  # A frozen host would keep the inbox.
                yield HostedClient(bus, brain, hello)

    async def _play(
        self, tournament: str, clients: list[HostedClient], more: AsyncIterator[HostedClient]
    ) -> None:
        await await_room(self._database, tournament, self._warn)
        async with asyncio.TaskGroup() as group:
            for client in clients:
                group.create_task(client.run(patient=True))
            async for client in more:
                clients.append(client)
                group.create_task(client.run(patient=True))

    async def delete_accounts(self, tournament: str) -> None:
        """As far as the servers can be reached, and only once it cannot go on: another host may have them."""
        with suppress(UnavailableError):
            if await self._database.read(kinds.may_go_on, tournament):
                return
            accounts = await self._database.read(kinds.run_accounts, tournament)
            async with self._bus.connect() as link:
                for account in accounts:
                    await self._users.delete(account)
                    await link.delete_inbox(account)
            await self._database.write(hellos.forget, accounts)
            await self._database.write(kinds.drop_run_accounts, tournament)


@asynccontextmanager
async def _holding_lease(database: Database, tournament: str) -> AsyncIterator[None]:
    lease, holder = names.run_lease(tournament), token_hex(8)

    async def renew() -> None:
        if not await database.write_autocommit(leases.renew, lease, holder):
            raise CommandError(f"another process has taken over the bots of {tournament}")

    async def keep() -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            with suppress(StoreError):
                await renew()

    await renew()
    try:
        async with background(keep()):
            yield
    finally:
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(2):
                await database.write_autocommit(leases.drop, lease, holder)
