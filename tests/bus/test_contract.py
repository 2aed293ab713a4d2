"""One suite, over both buses."""

import asyncio

import pytest

from seabattle_bus.link import BusError, Message, to_bot, to_referee
from seabattle_bus.memory import MemoryBroker
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_protocol import limits, names
from tests.support.waiting import eventually

QUEUE = names.command_queue(0)


@pytest.fixture(params=["memory", "rabbitmq"])
async def bus(request):
    if request.param == "memory":
        chosen = MemoryBroker().bus("seabattle")
    else:
        chosen = RabbitBus(request.getfixturevalue("servers").fresh_broker())
    async with chosen.connect() as link:
        await link.declare_partition(0)
    return chosen


async def taken(link, count):
    deliveries = []
    async with asyncio.timeout(30):
        while len(deliveries) < count:
            deliveries += await link.take()
    return deliveries


async def test_messages_keep_their_order_and_name_their_sender(bus):
    async with bus.connect() as link:
        await link.publish([message for n in range(50) for message in to_referee("p0", [b"%d" % n])])
        await link.consume(QUEUE)
        found = [(got.body, got.sender, got.key, got.redelivered) for got in await taken(link, 50)]
    assert found == [(b"%d" % n, "seabattle", "p0", False) for n in range(50)]


async def test_the_next_consumer_waits_and_then_gets_what_was_not_acknowledged(bus):
    async with bus.connect() as second:
        async with bus.connect() as first:
            await first.consume(QUEUE)
            await second.consume(QUEUE)
            await second.publish(
                [message for body in (b"a", b"b", b"c") for message in to_referee("p0", [body])]
            )
            await first.ack((await taken(first, 3))[1])
            await first.is_consumed(QUEUE)  # A round trip, behind the acknowledgement.
            assert await second.take(0) == []
        assert [(got.body, got.redelivered) for got in await taken(second, 1)] == [(b"c", True)]


async def test_the_lobby_has_its_own_queue_and_what_is_relayed_reaches_every_partition(bus):
    async with bus.connect() as one, bus.connect() as other, bus.connect() as lobby:
        await one.declare_partition(1)
        await one.publish(to_referee(names.LOBBY, [b"hello"]) + to_referee(names.RELAYED, [b"relayed"]))
        await lobby.consume(names.LOBBY_QUEUE)
        assert (await taken(lobby, 1))[0].body == b"hello"
        for number, link in enumerate((one, other)):
            await link.consume(names.command_queue(number))
            assert (await taken(link, 1))[0].body == b"relayed"


async def test_an_inbox_tells_who_is_online_and_where_to_answer(bus):
    inbox = names.inbox("anna")
    async with bus.connect() as arena, bus.connect() as bot:
        await arena.publish(to_bot("anna", [b"for nobody"], "p0"))
        assert not await arena.is_consumed(inbox)
        await arena.declare_inbox("anna")
        assert not await arena.is_consumed(inbox)
        await bot.consume(inbox)
        await eventually(lambda: arena.is_consumed(inbox))
        await arena.publish(to_bot("anna", [b"1", b"2"], "p3"))
        assert [(got.body, got.reply_to) for got in await taken(bot, 1)] == [(b"1\n2", "p3")]
        await arena.delete_inbox("anna")
        with pytest.raises(BusError):
            await taken(bot, 1)


async def test_a_message_with_priority_says_so(bus):
    """It passes others on RabbitMQ 4, and not on 3."""
    plain = [message for n in range(20) for message in to_referee("p0", [b"%d" % n])]
    async with bus.connect() as link:
        await link.publish([*plain, *(message._replace(has_priority=True) for message in plain[:2])])
        await link.consume(QUEUE)
        found = await taken(link, 22)
    assert [got.body for got in found if got.has_priority] == [b"0", b"1"]
    assert [got.body for got in found if not got.has_priority] == [message.body for message in plain]


async def test_many_accounts_messages_arrive_apart_and_in_order(bus):
    def message(body, account=None, lost_ms=7):
        return Message(names.EXCHANGE, "p0", body, "gateway", account, lost_ms)

    large = b"x" * (limits.MESSAGE_BYTES - 1)
    sent = [message(b"a\nb", "anna"), message(b"", "run.cup.boris"), message(b"c", "anna"), message(b"own")]
    sent += [
        message(b"d", "vera"),
        message(b"e", "gleb", lost_ms=0),
        message(large, "a"),
        message(large, "b"),
    ]
    sent += [message(b"%d" % n, f"bot{n}") for n in range(450)]
    async with bus.connect() as link:
        await link.publish(sent)
        await link.consume(QUEUE)
        found = []
        while len(found) < len(sent):
            found += await taken(link, 1)
            await link.ack(found[-1])
    assert [message(got.body, got.account, got.lost_ms) for got in found] == sent
    if isinstance(bus, RabbitBus):
        assert len({got.tag for got in found}) == 9
