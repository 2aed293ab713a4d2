"""The fan-out to spectators, in virtual time."""

import asyncio
from contextlib import ExitStack

from seabattle_query.feeds import GameFeed, GameTail
from seabattle_service.streaming import EventStream
from seabattle_service.tasks import background
from tests.support.rig import rigged


def spectate(tail, send):
    watching = ExitStack()
    stream = EventStream(watching.enter_context(tail.watch("g-1")).frames(None, 0), watching)
    return asyncio.create_task(stream({"type": "http"}, asyncio.Event().wait, send))


@rigged
async def test_a_stalled_spectator_delays_nobody_and_is_dropped(rig):
    prompt, tail, got = await rig.begin(move_ms=10**6), GameTail(rig.database, GameFeed), []

    async def keep_up(message):
        got.append(message.get("body", b""))

    async with background(tail.run()):
        stalled, other = spectate(tail, lambda _: asyncio.Event().wait()), spectate(tail, keep_up)
        await rig.anna.answer(prompt, cell=[0, 0])
        await asyncio.sleep(0.1)
        assert b"id: 4\n" in b"".join(got) and not stalled.done()
        await asyncio.sleep(100)
        assert stalled.done() and not other.done()
        other.cancel()
