"""The attentive clock, in virtual time."""

import asyncio

import pytest

from seabattle_bus.clock import AttentiveClock
from seabattle_service.tasks import background
from tests.support.virtual import freeze_the_process, in_virtual_time


def test_it_dozes_with_nothing_to_time_and_leaves_stalls_out_from_its_next_reading():
    async def run():
        clock, timed = AttentiveClock(), []
        async with background(clock.run(lambda: timed)):
            await asyncio.sleep(60)
            assert not clock.awake.is_set()
            timed.append(clock.now())
            assert (clock.stalls, clock.lost) == (0, 0)
            freeze_the_process(3)
            await asyncio.sleep(2)
            assert (clock.now() - timed[0], clock.stalls) == (pytest.approx(2, abs=0.05), 1)

    in_virtual_time(run())
