"""Chooses the size of each batch.

A batch costs a commit and some messages, however few moves it has. So it stays open for a moment, for answers
that are about to come. But with every game in one batch, the referee and the bots would only take turns, so
a large one is halved. No bot pays for either, since its clock stops when its answer arrives.
"""

import time
from itertools import accumulate

from seabattle_bus.link import Delivery, Link

_ENOUGH_LINES = 96
# What a quick bot takes for an answer. So a few games are never waited for, since a timer's step is longer.
_ANSWER_SECONDS, _TIMER_SECONDS = 0.0002, 0.001


class Gatherer:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._taken: list[Delivery] = []
        self._left: list[Delivery] = []
        self._expected = 0
        self._until = 0.0

    async def take(self, timeout: float | None) -> list[Delivery]:
        """Give what is waiting, or half if that is much. If nothing is, wait for it until the timeout."""
        if self._left:
            self._link.wake()
        waiting = self._left + await self._link.take(timeout)
        ends = [0, *accumulate(one.body.count(b"\n") + 1 for one in waiting)]
        cut = len(waiting)
        if ends[-1] >= 2 * _ENOUGH_LINES:
            cut = min(range(1, len(ends)), key=lambda at: abs(2 * ends[at] - ends[-1]))
        self._taken += waiting[:cut]
        self._left, self._expected = waiting[cut:], self._expected - ends[cut]
        return waiting[:cut]

    async def more(self) -> list[Delivery]:
        """Give more for the same batch, or nothing once it should be committed."""
        seconds = self._until - time.monotonic()
        return await self.take(seconds) if self._expected > 0 and seconds > _TIMER_SECONDS else []

    async def finish(self, prompts: int) -> None:
        """Acknowledge a batch, which has sent so many prompts. The slowest tenth are not waited for."""
        self._expected = min(prompts * 9 // 10, _ENOUGH_LINES)
        self._until = time.monotonic() + self._expected * _ANSWER_SECONDS
        taken, self._taken = self._taken, []
        # A bundle of which a part is still left must come again after a crash.
        if whole := [one for one in taken if not self._left or one.tag != self._left[0].tag]:
            await self._link.ack(whole[-1])
