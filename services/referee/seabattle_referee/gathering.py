"""Chooses the size of each batch.

A batch costs a commit and some messages, however few moves it has. So the referee waits a moment for answers
that are about to come. But with every game in one batch, the referee and the bots would only take turns, so
a large one is halved. No bot pays for either, since its clock stops when its answer arrives.
"""

import time
from itertools import accumulate

from seabattle_bus.link import Delivery, Link

_ENOUGH_LINES = 96
# What a quick bot takes for an answer. So a few games are never waited for, since a timer's step is longer.
_ANSWER_SECONDS, _TIMER_SECONDS = 0.0001, 0.001


class Gatherer:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._left: list[Delivery] = []
        self._expected = 0
        self._until = 0.0

    def expect(self, answers: int) -> None:
        """Note that so many prompts have just gone out. The slowest tenth are not waited for."""
        self._expected = min(answers * 9 // 10, _ENOUGH_LINES)
        self._until = time.monotonic() + self._expected * _ANSWER_SECONDS

    async def take(self, timeout: float | None) -> list[Delivery]:
        """Give the next batch. If nothing is waiting, wait for a delivery or the timeout."""
        if self._left:
            self._link.wake()
        deliveries, self._left = self._left + await self._link.take(timeout), []
        lines = [*map(_lines_in, deliveries)]
        while 0 < sum(lines) < self._expected and (left := self._until - time.monotonic()) > _TIMER_SECONDS:
            deliveries += (more := await self._link.take(left))
            lines += map(_lines_in, more)
        if (total := sum(lines)) >= 2 * _ENOUGH_LINES:
            _, cut = min((abs(2 * first - total), at) for at, first in enumerate(accumulate(lines), 1))
            deliveries, self._left = deliveries[:cut], deliveries[cut:]
        return deliveries

    async def ack(self, batch: list[Delivery]) -> None:
        """Acknowledge a batch, but for a bundle of which a part is still left."""
        if whole := [one for one in batch if not self._left or one.tag != self._left[0].tag]:
            await self._link.ack(whole[-1])


def _lines_in(delivery: Delivery) -> int:
    return delivery.body.count(b"\n") + 1
