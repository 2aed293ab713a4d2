"""A clock that runs only while this process could have noticed an answer."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TICK = 0.025
_STALL = 1.0


class AttentiveClock:
    """A clock that leaves out the process's own stalls.

    It is read at least every tick, so a longer gap means that the process was busy or frozen.
    """

    def __init__(self) -> None:
        self.stalls = 0
        self.lost = 0.0  # The seconds for which it has stood still between readings.
        # Among several brokers: the latest reading by which all are known to have been passing answers on.
        self.heard_until = math.inf
        self._seconds = 0.0
        self._read_at = time.monotonic()

    def now(self) -> float:
        real = time.monotonic()
        gap, self._read_at = real - self._read_at, real
        self._seconds += min(gap, 2 * _TICK)
        if gap > 2 * _TICK:
            self.lost += gap - 2 * _TICK
            self.stalls += gap > _STALL
        return self._seconds

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Stand still during work that does not await."""
        self.now()
        try:
            yield
        finally:
            self._read_at = time.monotonic()

    async def run(self) -> None:
        while True:
            self.now()
            await asyncio.sleep(_TICK)
