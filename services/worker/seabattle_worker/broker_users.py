"""Users for the bots that we run, on either kind of broker."""

from typing import TYPE_CHECKING

from seabattle_bus.link import Bus
from seabattle_bus.memory import MemoryBroker
from seabattle_protocol import names

if TYPE_CHECKING:
    from seabattle_accounts.management import Management


class MemoryUsers:
    """The broker in memory believes any name, so there is nothing to make or delete."""

    def __init__(self, broker: MemoryBroker) -> None:
        self._broker = broker

    async def create(self, account: str) -> Bus:
        return self._broker.bus(names.broker_user(account))

    async def disconnect(self, account: str) -> None:
        pass

    async def delete(self, account: str) -> None:
        pass


class RabbitUsers:
    def __init__(self, management: "Management") -> None:
        self._management = management

    async def create(self, account: str) -> Bus:
        from seabattle_bus.rabbitmq import RabbitBus  # Slow to import, and an embedded run never needs it.

        # The same for every host, so that one which wakes from a freeze cannot lock its successor out.
        password = self._management.derived_password(account)
        await self._management.put_user(account, password)
        return RabbitBus(self._management.bot_url(account, password, public=False))

    async def disconnect(self, account: str) -> None:
        await self._management.disconnect(account)

    async def delete(self, account: str) -> None:
        await self._management.delete_user(account)
