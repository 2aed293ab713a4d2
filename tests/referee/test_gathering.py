"""The size of the referee's batches."""

import asyncio
import time

import pytest

from seabattle_bus.link import Delivery
from seabattle_bus.memory import MemoryBroker, MemoryLink
from seabattle_referee.gathering import Gatherer
from tests.support.virtual import in_virtual_time


class Link(MemoryLink):
    def __init__(self):
        super().__init__(MemoryBroker(), "seabattle")
        self.acked = []

    def bring(self, lines, tag=0, after=0):
        delivery = Delivery(b"\n".join([b"{}"] * lines), None, "p0", None, False, 0, tag)
        asyncio.get_running_loop().call_later(after, self.arrive, delivery)

    async def ack(self, last):
        self.acked.append(last.tag)


async def next_batch(gatherer):
    batch = await gatherer.take(None)
    while more := await gatherer.more():
        batch += more
    return [len(one.body.split()) for one in batch]


@pytest.mark.parametrize(
    ("prompts", "arrivals", "taken", "most_seconds"),
    [
        (100, {0: 50, 0.004: 45, 0.006: 5}, [50, 45], 0.005),
        (100, {0: 50, 3: 50}, [50], 0.02),  # The others are slow bots'.
        (4000, {0: 1, 3: 1}, [1], 0.02),
        (5, {0: 1, 0.0005: 4}, [1], 0),
    ],
)
def test_it_waits_a_moment_for_many_answers_and_never_for_a_few(prompts, arrivals, taken, most_seconds):
    async def gather():
        await (gatherer := Gatherer(link := Link())).finish(prompts)
        for after, lines in arrivals.items():
            link.bring(lines, after=after)
        return await next_batch(gatherer), time.monotonic()

    batch, seconds = in_virtual_time(gather())
    assert batch == taken and seconds <= most_seconds


def test_a_large_batch_is_halved_and_a_bundle_is_acknowledged_only_when_all_of_it_is_done():
    async def gather():
        gatherer, done = Gatherer(link := Link()), []
        for order, (lines, tag) in enumerate([(10, 1), (120, 2), (130, 2)]):
            link.bring(lines, tag, after=order / 1000)
        await asyncio.sleep(1)
        for _ in range(2):
            batch = await next_batch(gatherer)
            await gatherer.finish(100)
            done.append((batch, link.acked[-1]))
        return done

    assert in_virtual_time(gather()) == [([10, 120], 1), ([130], 2)]
