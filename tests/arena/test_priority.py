"""A message's priority behind a real backlog. It passes others only on RabbitMQ 4, as in conda-forge's."""

import sys
from random import Random

import pytest

from seabattle_bus.link import PREFETCH
from seabattle_engine import PRESETS, random_fleet
from seabattle_protocol import names
from tests.support.raw_bot import RawBot
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

# While the file `hold` exists, it acknowledges nothing, so the broker soon keeps its messages back.
SLOW_REFEREE = """
    import asyncio, pathlib, seabattle_cli
    from seabattle_bus.link import PREFETCH
    from seabattle_bus.rabbitmq import RabbitLink
    from seabattle_referee.outbound import Publisher

    ack, publish, hold = RabbitLink.ack, Publisher.publish_timeouts, pathlib.Path("hold")

    async def ack_on_release(link, last):
        while hold.exists():
            await asyncio.sleep(0.02)
        await ack(link, last)

    async def hold_ack(link, last):
        if not hold.exists():
            return await ack(link, last)
        if last.tag - link._acked == PREFETCH:
            link.late_ack = asyncio.create_task(ack_on_release(link, last))
            pathlib.Path("full").touch()

    async def publish_and_say(*args):
        await publish(*args)
        pathlib.Path("overdue").touch()

    RabbitLink.ack, Publisher.publish_timeouts = hold_ack, publish_and_say
    seabattle_cli.main()
"""


@pytest.mark.parametrize(
    ("priority", "is_late"), [(9, True), (None, False)], ids=["late with priority", "in time without"]
)
def test_priority_gains_no_time_and_our_own_takes_none_away(servers, tmp_path, priority, is_late):
    with running_arena(servers.fresh(), tmp_path, ["director"]) as arena:
        arena.start("referee", program=[sys.executable, arena.cli.write("slow.py", SLOW_REFEREE)])
        arena.await_ready()
        bot = RawBot(*arena.register())
        with bot.connection:
            bot.send({"type": "hello"})
            arena.cli.begin("match", f"@{bot.name}", "random", "--games", 1, "--move-ms", 5000)
            bot.answer(bot.hears(want="place_fleet"), units=random_fleet(PRESETS["traditional"], Random(1)))
            prompt = bot.hears(want="fire")
            shot = {"type": "fire", "game": prompt["game"], "turn": prompt["turn"], "cell": [0, 0]}

            arena.cli.write("hold", "")
            unconfirmed = bot.connection.channel()
            for _ in range(PREFETCH + 20):
                unconfirmed.basic_publish(names.EXCHANGE, prompt["route"], b"")
            until((tmp_path / "full").exists)
            if is_late:
                until((tmp_path / "overdue").exists)
            bot.send(shot, prompt["route"], priority=priority)
            until((tmp_path / "overdue").exists)
            (tmp_path / "hold").unlink()

            def outcome():
                bot.connection.process_data_events(0)
                events = [event for line in bot.heard for event in line.get("events", ())]
                return next((one for one in events if one["type"] in ("shot_fired", "game_finished")), None)

            assert until(outcome).get("reason") == ("timeout" if is_late else None)
