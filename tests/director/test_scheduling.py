"""The real director, in virtual time."""

import asyncio
import time
from itertools import accumulate

from tests.support.cli import of_type
from tests.support.world import in_a_world


@in_a_world
async def test_an_absent_bot_costs_one_wait_and_its_games_are_not_rated(world):
    for name in ("anna", "boris", "vera"):
        await world.add_bot(name, capacity=8)
    began = time.monotonic()
    cup = await world.play("cup", ["anna", "boris", "vera", "gone"], format="swiss", rounds=2, wait_ms=20_000)
    assert 20 <= time.monotonic() - began < 30
    assert (cup.games, cup.scoreboard.forfeited, cup.scoreboard.records["gone"].forfeit_losses) == (6, 6, 6)
    assert not any("gone" in pair for pair in cup.scoreboard.played())
    assert len(of_type(await world.audited("cup"), "game_started")) == 6


@in_a_world
async def test_a_bot_that_comes_before_the_deadline_forfeits_nothing(world):
    await world.add_bot("anna")
    playing = asyncio.create_task(world.play("cup", ["anna", "late"], wait_ms=5000))
    await asyncio.sleep(4)
    await world.add_bot("late")
    assert ((cup := await playing).games, cup.scoreboard.forfeited) == (3, 0)


@in_a_world
async def test_capacity_holds_across_tournaments(world):
    for name, capacity in (("anna", 3), ("boris", 50), ("vera", 50)):
        await world.add_bot(name, capacity)
    await asyncio.gather(world.play("one", ["anna", "boris"], 2), world.play("two", ["anna", "vera"], 2))
    events = of_type(
        [*await world.audited("one"), *await world.audited("two")], "game_started", "game_finished"
    )
    changes = sorted((event["at"], 1 if event["type"] == "game_started" else -1) for event in events)
    assert max(accumulate(change for _, change in changes)) == 3
