"""Before a host takes waiting games up again, their remote bots must have room for them.

While the host was gone those games took none of the bots' capacity, which others may now fill.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from seabattle_errors import UnavailableError

# By then the director has seen our lease, and counts our games again.
_NOTICE_SECONDS = 1
_POLL_SECONDS = 0.2


async def await_room(
    busy_rivals: Callable[[], Awaitable[list[str] | None]], warn: Callable[[str], None]
) -> None:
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
