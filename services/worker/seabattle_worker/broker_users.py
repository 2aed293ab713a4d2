"""How the bots that we run reach the referee: as users of a broker, or through somebody else's link."""

from collections.abc import AsyncGenerator, Callable, Collection
from typing import TYPE_CHECKING, Protocol

from seabattle_accounts.passwords import hashed_for_broker
from seabattle_bus.link import BotBus, Bus
from seabattle_bus.memory import MemoryBroker
from seabattle_protocol import names

if TYPE_CHECKING:
    from seabattle_accounts.management import Management


class Users(Protocol):
    def create(
        self, accounts: Collection[str], earlier: Collection[str], holder: str
    ) -> AsyncGenerator[BotBus]:
        """Each one's way in, in turn. An earlier host had some of them, and `holder` now has the lease."""

    async def delete(self, accounts: Collection[str]) -> None: ...


class WithoutUsers:
    """A gateway or a worker speaks for them, so there is nothing to make or delete."""

    def __init__(self, bus_of: Callable[[str, str], BotBus]) -> None:
        """`bus_of` takes an account and the holder."""
        self._bus_of = bus_of

    async def create(
        self, accounts: Collection[str], earlier: Collection[str], holder: str
    ) -> AsyncGenerator[BotBus]:
        for account in accounts:
            yield self._bus_of(account, holder)

    async def delete(self, accounts: Collection[str]) -> None:
        pass


class MemoryUsers:
    """The broker in memory believes any name, so they need only inboxes."""

    def __init__(self, broker: MemoryBroker, bus: Bus) -> None:
        self._broker = broker
        self._bus = bus

    async def create(
        self, accounts: Collection[str], earlier: Collection[str], holder: str
    ) -> AsyncGenerator[BotBus]:
        async with self._bus.connect() as link:
            for account in accounts:
                await link.declare_inbox(account)
                yield self._broker.bus(names.broker_user(account))

    async def delete(self, accounts: Collection[str]) -> None:
        async with self._bus.connect() as link:
            for account in accounts:
                await link.delete_inbox(account)


class RabbitUsers:
    def __init__(self, management: "Management", bus: Bus) -> None:
        self._management = management
        self._bus = bus

    async def create(
        self, accounts: Collection[str], earlier: Collection[str], holder: str
    ) -> AsyncGenerator[BotBus]:
        from seabattle_bus.rabbitmq import RabbitBus  # Slow to import, and an embedded run never needs it.

        async with self._bus.connect() as link:
            for account in accounts:
                await link.declare_inbox(account)
                # The same for every host, so one that wakes from a freeze cannot lock its successor out.
                password = self._management.derived_password(account)
                await self._management.put_user(account, hashed_for_broker(password))
                if account in earlier:
                    await self._management.disconnect(account)  # A frozen host would keep the inbox.
                yield RabbitBus(self._management.bot_url(account, password, public=False))

    async def delete(self, accounts: Collection[str]) -> None:
        async with self._bus.connect() as link:
            for account in accounts:
                await self._management.delete_user(account)
                await link.delete_inbox(account)
