"""A tournament's own bots: their lease, their accounts and their clients."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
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
        self, tournament: str, bots: Mapping[str, tuple[Brain, Hello]]
    ) -> AsyncIterator[Callable[[], bool]]:
        """Gives a function that says whether every bot has heard the end of its games."""
        async with _holding_lease(self._database, tournament):
            try:
                clients = await self._create_clients(tournament, bots)
                async with background(self._play(tournament, clients)):
                    yield lambda: all(client.is_idle for client in clients)
            finally:
                await self.delete_accounts(tournament)

    async def _play(self, tournament: str, clients: list[HostedClient]) -> None:
        await await_room(self._database, tournament, self._warn)
        async with asyncio.TaskGroup() as group:
            for client in clients:
                group.create_task(client.run(patient=True))

    async def _create_clients(
        self, tournament: str, bots: Mapping[str, tuple[Brain, Hello]]
    ) -> list[HostedClient]:
        earlier = set(await self._database.read(kinds.run_accounts, tournament))
        await self._database.write(hellos.forget, earlier)  # No game starts until our bots have said theirs.
        await self._database.write(kinds.add_run_accounts, tournament, bots)
        clients = []
        async with self._bus.connect() as link:
            for bot, (brain, hello) in bots.items():
                account = names.run_account(tournament, bot)
                await link.declare_inbox(account)
                clients.append(HostedClient(await self._users.create(account), brain, hello))
                if account in earlier:
                    await self._users.disconnect(account)  # A frozen host would keep the inbox.
        return clients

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
