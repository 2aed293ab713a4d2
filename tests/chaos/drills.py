"""One fault at a time: those whose cure has a time limit, and one that chance would seldom hit."""

import asyncio
import signal
import time

from seabattle_bus.rabbitmq import RabbitBus
from tests.support.waiting import until

_HOLDERS = "SELECT count(DISTINCT holder) FROM partitions WHERE partition >= 0"
_BUSIEST = "SELECT holder FROM partitions WHERE partition >= 0 ORDER BY position DESC LIMIT 1"
_SCHEDULED = "SELECT position FROM partitions WHERE partition = -1"


def run(battle):
    """Yields what does not hold."""
    for name, number in (("killed", signal.SIGKILL), ("frozen", signal.SIGSTOP)):
        until(lambda: battle.query(_HOLDERS) == 2)
        until(lambda: battle.arena.metric(battle.at_work("referee"), "seabattle_open_games"))
        battle.await_progress()
        holder = battle.query(_BUSIEST)
        referee, began = battle.at_work("referee"), time.monotonic()
        battle.processes[referee].send_signal(number)
        until(lambda holder=holder: battle.query(_BUSIEST) not in (holder, None))
        battle.await_progress()
        yield from _timed(f"a {name} referee's games went on", began, 15)
        if name == "killed":
            battle.start(referee)
        battle.processes[referee].send_signal(signal.SIGCONT)
        battle.await_services()

    director, began = battle.at_work("director"), time.monotonic()
    battle.processes[director].kill()
    battle.processes[director].wait()
    before = battle.query(_SCHEDULED)
    until(lambda: battle.query(_SCHEDULED) > before)
    yield from _timed("the spare director took over", began, 15)
    battle.start(director)

    for kind in ("referee", "director", "query"):
        battle.await_services()
        name, began = battle.at_work(kind), time.monotonic()
        battle.processes[name].terminate()
        if battle.processes[name].wait(60) or '"stopped"' not in battle.arena.log(name).splitlines()[-1]:
            yield f"the {kind} did not stop cleanly"
        yield from _timed(f"SIGTERM stopped the {kind}", began, 5)
        battle.start(name)
    battle.await_services()
    _kill_the_broker_as_it_makes_an_inbox(battle)


def _kill_the_broker_as_it_makes_an_inbox(battle):
    """The inbox dies with it. The welcome that is sent there must not hold up the games."""
    url = battle.cli.json("bot", "add", "newborn")["url"]

    async def declare_again():
        async with RabbitBus(battle.stack.rabbitmq.url).connect() as link:
            await link.delete_inbox("newborn")
            await link.declare_inbox("newborn")
            battle.stack.rabbitmq.kill()

    asyncio.run(declare_again())
    battle.stack.rabbitmq.start()
    bot = battle.cli.spawn("bot", "run", "hunter", "--url", url, log="newborn.log")
    until(lambda: "online as newborn" in battle.arena.log("newborn"), 120)
    bot.kill()
    battle.await_progress()
    replaced = sum(battle.arena.log(f"referee{number}").count("inbox_replaced") for number in (1, 2))
    print(f"after a crash of the broker, {replaced} dead inbox was replaced", flush=True)


def _timed(what, began, most):
    seconds = time.monotonic() - began
    print(f"{what} after {seconds:.1f} s", flush=True)
    if seconds > most:
        yield f"{what} only after {seconds:.1f} s"
