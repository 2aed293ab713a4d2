"""The SDK's client, against the real referee in virtual time."""

import asyncio

from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_sdk import Bot
from seabattle_sdk.brains import InlineBrain
from seabattle_sdk.client import Client
from seabattle_service.tasks import background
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
