"""A clock that runs only while this process could have noticed an answer."""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TICK = 0.025
_STALL = 1.0


class AttentiveClock:
    """A clock that leaves out the process's own stalls.

    It is read at least every tick, so a longer gap means that the process was busy or frozen. While it has
    nothing to time it dozes, and runs like any clock. The next reading wakes it.
    """

    def __init__(self) -> None:
        self.stalls = 0
        self.lost = 0.0  # The seconds for which it has stood still between readings.
        # Among several brokers: the latest reading by which all are known to have been passing answers on.
        self.heard_until = math.inf
        self._seconds = 0.0
        self._read_at = time.monotonic()
        self.awake = asyncio.Event()
        self.awake.set()
        self._dozes = False

    def now(self) -> float:
        real = time.monotonic()
        gap, self._read_at = real - self._read_at, real
        if self._dozes:
            self._seconds, self._dozes = self._seconds + gap, False
            self.awake.set()
            return self._seconds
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

    async def run(self, is_timing: Callable[[], object] = lambda: True) -> None:
        """Tick. Whatever makes `is_timing` true must also read the clock, as any timing begins by doing."""
        while True:
            self.now()
            if not is_timing():
                self._dozes = True
                self.awake.clear()
                await self.awake.wait()
            await asyncio.sleep(_TICK)
