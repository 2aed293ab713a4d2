"""The one link over which a command's own bots play."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from seabattle_bus.link import BusError, RefusedError, to_referee
from seabattle_bus.memory import MemoryBroker
from seabattle_errors import CommandError
from seabattle_protocol import names
from seabattle_worker.ways_in import through_broker
from tests.support.virtual import in_virtual_time


class Broker:
    user = names.GATEWAY_USER

    def __init__(self):
        self.memory, self.links = MemoryBroker(), []

    @asynccontextmanager
    async def connect(self):
        async with self.memory.bus(self.user).connect() as link:
            await link.declare_partition(0)
            self.links.append(link)
            yield link


async def fire(bus):
    async with bus.connect() as link:
        await link.publish(to_referee("p0", [b"fire"]))
        await asyncio.sleep(0.01)


def test_it_connects_again_while_its_host_has_the_lease():
    broker, has_lease = Broker(), True

    async def check_lease():
        if not has_lease:
            raise CommandError("taken over")

    async def host():
        nonlocal has_lease
        async with through_broker(broker, check_lease) as bus_of:
            await fire(bus := bus_of("anna"))
            broker.links[-1].fail(BusError("cut"))
            with pytest.raises(BusError):
                await fire(bus)
            await asyncio.sleep(1)
            await fire(bus)
            has_lease = False
            broker.links[-1].fail(BusError("cut"))
            await asyncio.sleep(60)

    with pytest.RaisesGroup(CommandError):
        in_virtual_time(host())
    waiting = broker.memory.queues[names.command_queue(0)].waiting
    assert [held.message.account for held in waiting] == ["anna", "anna"]
    assert len(broker.links) == 2


def test_a_refusal_at_first_names_its_cure():
    class Refusing(Broker):
        def connect(self):
            raise RefusedError("refused")

    async def host():
        async with through_broker(Refusing()):
            pass

    with pytest.RaisesGroup(pytest.RaisesExc(RefusedError, match="refused; .*db upgrade")):
        in_virtual_time(host())
