"""The referee and a gateway's shared link, in virtual time."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from seabattle_bus.link import Message
from seabattle_bus.shared import ReplacedError, SharedLink, SlowError
from seabattle_protocol import names
from seabattle_protocol.messages import AbortGame, encode
from seabattle_service.tasks import background
from seabattle_store import leases
from tests.support.rig import Wire, rigged


@asynccontextmanager
async def gateway(rig, name, clock=None):
    async def keep_lease():
        while True:
            await rig.database.write(leases.renew, f"gateway.{name}", name)
            await asyncio.sleep(1)

    async with rig.broker.bus(names.GATEWAY_USER).connect() as link:
        await (shared := SharedLink(link, name, clock)).open()
        async with background(shared.run(), keep_lease()):
            yield shared


@asynccontextmanager
async def anna_through(rig, shared, most_unread=10**6):
    """Gives what her hello brings."""
    async with shared.connect("anna", most_unread) as link:
        rig.anna = Wire(link)
        yield await rig.anna.send({"type": "hello"}, key=names.LOBBY) + await rig.anna.heard(1.2)


@rigged
async def test_a_silent_bot_is_timed_out_through_its_gateway(rig):
    async with gateway(rig, "one") as shared, anna_through(rig, shared):
        await rig.begin()
        await asyncio.sleep(0.9)
        assert await rig.ending() is None
        await asyncio.sleep(0.2)
        assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_no_clock_runs_while_there_is_no_gateway_and_none_is_charged(rig):
    async with gateway(rig, "one") as shared, anna_through(rig, shared):
        await rig.begin()
    await asyncio.sleep(300)
    async with gateway(rig, "two") as shared, anna_through(rig, shared) as heard:
        await rig.anna.answer(heard[-1], cell=rig.water(1)[0])
        shot = (await rig.history())[-1]
        assert (shot["type"], shot["elapsed_ms"]) == ("shot_fired", 0)


@rigged
async def test_a_bot_that_comes_back_at_once_has_its_whole_time(rig):
    async with gateway(rig, "two") as spare:
        async with gateway(rig, "one") as shared, anna_through(rig, shared):
            await rig.begin(move_ms=3000)
            await asyncio.sleep(0.5)
        async with anna_through(rig, spare) as heard:
            await rig.anna.answer(heard[-1], cell=rig.water(1)[0])
    assert (await rig.history())[-1]["elapsed_ms"] == 0


@rigged
async def test_a_bot_that_never_finds_the_other_gateway_loses_in_the_end(rig):
    async with gateway(rig, "two"):
        async with gateway(rig, "one") as shared, anna_through(rig, shared):
            await rig.begin()
        await asyncio.sleep(20)
        assert await rig.ending() is None
        await asyncio.sleep(4)
        assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_moving_between_live_gateways_gains_no_time(rig):
    async with gateway(rig, "one") as one, gateway(rig, "two") as two:
        async with anna_through(rig, one):
            await rig.begin(move_ms=2000)
        async with anna_through(rig, two):
            await asyncio.sleep(0.9)
            assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_a_gateways_own_stall_is_not_charged(rig):
    clock = SimpleNamespace(lost=0.0, now=lambda: 0)
    async with gateway(rig, "one", clock) as shared, anna_through(rig, shared):
        prompt = await rig.begin()
        await asyncio.sleep(0.9)
        clock.lost = 0.8
        await asyncio.sleep(0.6)
        await rig.anna.answer(prompt, cell=rig.water(1)[0])
    assert 690 <= (await rig.history())[-1]["elapsed_ms"] <= 760


@rigged
async def test_only_a_gateway_speaks_for_others_and_it_gives_no_orders(rig):
    await rig.begin()
    resign = Message(names.EXCHANGE, "p0", b'{"type":"resign","game":"g-1"}', account="anna")
    mallory = await rig.bot("mallory")
    await mallory.link.publish([resign])
    assert [line["code"] for line in await mallory.heard()] == ["unknown_game"]
    async with rig.broker.bus(names.GATEWAY_USER).connect() as link:
        await Wire(link).send(encode(AbortGame("g-1")))
        assert await rig.ending() is None
        await link.publish([resign])
        await asyncio.sleep(0.1)
    assert (await rig.ending())["reason"] == "resigned"


@rigged
async def test_a_client_that_reads_nothing_is_dropped_and_the_others_play_on(rig):
    async with gateway(rig, "one") as shared, anna_through(rig, shared, 2000):
        for number in range(5):
            await rig.create(f"g-{number}")
        with pytest.raises(SlowError):
            await rig.anna.heard()
        async with shared.connect("boris", 10**6) as link:
            assert (
                len(await Wire(link).send({"type": "hello"}, key=names.LOBBY) + await Wire(link).heard(1))
                == 6
            )


@rigged
async def test_news_of_an_older_connection_that_comes_late_ousts_nobody(rig):
    """As when a blocked broker lets two gateways' messages in again, in any order."""
    async with gateway(rig, "one") as one, gateway(rig, "two") as two, one.connect("anna", 10**6) as older:
        await asyncio.sleep(1)
        async with anna_through(rig, two):
            with pytest.raises(ReplacedError):
                await Wire(older).send({"type": "hello"}, key=names.LOBBY)
            assert (await rig.begin())["want"] == "fire"
