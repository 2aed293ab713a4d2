"""`python -m benchmarks.thinker URL`: `hunter`, which takes an uneven time over each move of many games."""

import asyncio
import math
import random
import sys
from functools import partial

from seabattle_bots import Hunter
from seabattle_bus.bots import bus_for
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import Answer, InlineBrain, derived_seed
from seabattle_sdk.client import Client
from seabattle_sdk.seat import Seat

CAPACITY = 500
_MEDIAN_SECONDS, _MOST_SECONDS = 0.02, 2


class _Thinker(InlineBrain):
    def ask(self, seat: Seat) -> Answer:
        answer = super().ask(seat)
        assert isinstance(answer, bytes)
        return asyncio.sleep(min(random.lognormvariate(math.log(_MEDIAN_SECONDS), 1), _MOST_SECONDS), answer)


if __name__ == "__main__":
    brain = _Thinker(Hunter, partial(derived_seed, random.random()))
    asyncio.run(Client(bus_for(sys.argv[1]), brain, lambda: Hello(CAPACITY)).run(patient=True))
