"""How a worker's bots reach the referee."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from secrets import token_hex
from typing import TypeAlias

from seabattle_bus.address import ArenaAddress
from seabattle_bus.link import BotBus, Bus
from seabattle_bus.shared import SharedLink
from seabattle_bus.websocket import WebSocketBus
from seabattle_service.tasks import background

BusOf: TypeAlias = Callable[[str], BotBus]  # By account.


def through_gateway(address: ArenaAddress, holder: str) -> AbstractAsyncContextManager[BusOf]:
    return nullcontext(lambda account: WebSocketBus(address, {"account": account, "holder": holder}))


@asynccontextmanager
async def in_process(bus: Bus) -> AsyncIterator[BusOf]:
    """For an embedded arena, whose broker is in memory."""
    async with bus.connect() as link:
        await (shared := SharedLink(link, token_hex(8))).open()
        async with background(shared.run()):
            yield shared.bus
