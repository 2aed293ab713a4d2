"""A remote hunter that thinks for a moment, and writes down each event that it is told."""

import asyncio
import json
import os
import sys
from functools import partial
from itertools import cycle
from random import random

from seabattle_bots import Hunter
from seabattle_bus.bots import bus_for
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import InlineBrain, derived_seed
from seabattle_sdk.client import Client


class Thinker(InlineBrain):
    def ask(self, seat):
        return self._later(super().ask(seat))

    async def _later(self, answer):
        # Now and then half of its time, so that a delay of the arena's would make it late.
        await asyncio.sleep(1 if random() < 0.005 else random() * 0.05)
        return answer


class Witness(Client):
    def _read(self, deliveries):
        lines = [json.loads(line) for delivery in deliveries for line in delivery.body.splitlines()]
        told = [f"{e['game']} {e['seq']} {e['hash']}\n" for line in lines for e in line.get("events", ())]
        os.write(record, "".join(told).encode())
        super()._read(deliveries)


class InTurn:
    """Each connection goes to the next address, as behind a load balancer."""

    def __init__(self, urls):
        self._buses = cycle(map(bus_for, urls))
        self.user = next(self._buses).user

    def connect(self):
        return next(self._buses).connect()


name, *urls = sys.argv[1:]
record = os.open(f"{name}.told", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
os.write(record, b"\n")  # A kill can cut a write short, and the next line must not join on to that one.
brain = Thinker(Hunter, partial(derived_seed, name))
asyncio.run(
    Witness(InTurn(urls), brain, partial(Hello, 24), partial(print, file=sys.stderr)).run(patient=True)
)
