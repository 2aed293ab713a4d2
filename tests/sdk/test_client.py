"""The SDK's client, against the real referee in virtual time."""

import asyncio

from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_sdk import Bot
from seabattle_sdk.brains import InlineBrain
from seabattle_sdk.client import Client
from seabattle_service.tasks import background
from seabattle_worker.client import HostedClient
from tests.support.rig import Wire, rigged


@rigged
async def test_a_bot_that_comes_late_sees_the_time_that_is_left(rig):
    seen = []

    class Watchful(Bot):
        def place_fleet(self, view):
            seen.append(view.time_ms)
            return super().place_fleet(view)

    await rig.services.link.declare_inbox("clara")
    await rig.create(accounts=("clara", "boris"))
    await asyncio.sleep(6)
    # Her inbox now has the first prompt, and the same one again.
    async with (bus := rig.broker.bus(names.broker_user("clara"))).connect() as link:
        await Wire(link).send({"type": "sync", "game": "g-1"})
    async with background(Client(bus, InlineBrain(Watchful, len), Hello).run()):
        await asyncio.sleep(1)
    assert len(seen) == 1 and 3900 <= seen[0] <= 4000


@rigged
async def test_a_host_sends_a_bots_answers_together_but_does_not_wait_for_one_that_hangs(rig):
    class InTurn(InlineBrain):
        async def ask(self, seat):
            number = int(seat.game.removeprefix("g-"))
            await asyncio.sleep(number * 0.0003 if number else 100)
            return super().ask(seat)

    def record(message, sender):
        if b"place_fleet" in message.body and sender == bus.user:
            sent.append((message.body.count(b"place_fleet"), asyncio.get_running_loop().time() - began))
        accept(message, sender)

    await rig.services.link.declare_inbox("clara")
    for number in range(31):
        await rig.create(f"g-{number}", accounts=("clara", "boris"))
    sent, began, bus = [], asyncio.get_running_loop().time(), rig.broker.bus(names.broker_user("clara"))
    accept, rig.broker.accept = rig.broker.accept, record
    async with background(HostedClient(bus, InTurn(Bot, len), Hello).run()):
        await asyncio.sleep(1)
    assert sent[0][0] == 30 and sent[0][1] < 0.03
