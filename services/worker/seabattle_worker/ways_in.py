"""How the bots that we host reach the referee: through a gateway, or over one link to the broker."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from secrets import token_hex
from typing import TypeAlias

from seabattle_bus.address import ArenaAddress
from seabattle_bus.link import BotBus, Bus, RefusedError
from seabattle_bus.shared import AccountBus, SharedLink
from seabattle_errors import UnavailableError
from seabattle_service.tasks import background

_RETRY_SECONDS = 0.25

BusOf: TypeAlias = Callable[[str], BotBus]  # By account.
WayIn: TypeAlias = AbstractAsyncContextManager[BusOf]


def through_gateway(address: ArenaAddress, holder: str) -> WayIn:
    from seabattle_bus.websocket import WebSocketBus  # Slow to import, and an embedded run never needs it.

    return nullcontext(lambda account: WebSocketBus(address, {"account": account, "holder": holder}))


@asynccontextmanager
async def through_broker(
    bus: Bus, check_lease: Callable[[], Awaitable[None]] | None = None
) -> AsyncIterator[BusOf]:
    """Keep one link for all the accounts, as a gateway does, so that their lines share messages.

    An account's newest connection plays. So a host that wakes from a freeze checks its lease before it
    connects again, or it would oust its successor.
    """
    opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    latest: SharedLink

    async def keep() -> None:
        nonlocal latest
        while True:
            try:
                if check_lease and opened.done():
                    await check_lease()
                async with bus.connect() as link:
                    await (shared := SharedLink(link, token_hex(8))).open()
                    latest = shared
                    if not opened.done():
                        opened.set_result(None)
                    await shared.run()
            except UnavailableError as error:
                if not opened.done():
                    if isinstance(error, RefusedError):
                        raise RefusedError(f"{error}; `seabattle db upgrade` makes that user") from None
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async with background(keep()):
        await opened
        yield lambda account: AccountBus(lambda: latest, account)
