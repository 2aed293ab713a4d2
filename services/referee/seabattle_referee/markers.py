"""Markers: messages that a referee sends through its own queue, to learn how that queue flows."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from secrets import token_hex

from seabattle_bus.clock import AttentiveClock
from seabattle_protocol.messages import Marker

# Also the most for which a bot is charged while its answer waits behind others' messages.
_EVERY_SECONDS = 0.12


class Markers:
    def __init__(self, clock: AttentiveClock) -> None:
        self._clock = clock
        self._token = token_hex(8)
        self._sent = self._returned = 0
        self._confirmed_at: dict[int, float] = {}  # By number, for those that are not back.

    async def run(self, send: Callable[[Marker], Awaitable[None]], wanted: Callable[[], bool]) -> None:
        """Beside the partition's loop, so that they go on while it waits for the database."""
        while True:
            if wanted():
                self._sent += 1
                await send(Marker(self._token, self._sent))
                if self._sent > self._returned:
                    self._confirmed_at[self._sent] = self._clock.now()
            await asyncio.sleep(_EVERY_SECONDS)

    def take(self, marker: Marker) -> bool:
        """One has come out of the queue. False if it is another referee's."""
        if marker.token != self._token:
            return False
        while self._returned < marker.number:
            self._returned += 1
            self._confirmed_at.pop(self._returned, None)
        return True

    def queued_by(self, delivered_at: float) -> float:
        """When the message now being handled was in the queue, at the latest: before our next marker was."""
        return min(delivered_at, self._confirmed_at.get(self._returned + 1, math.inf))
