"""Whatever fails on our side, the same games are played to the same ends."""

import asyncio
import json
import os
from functools import cache
from random import Random

import pytest

from tests.support.cli import of_type
from tests.support.programs_of_bots import moves_by_game
from tests.support.rig import scratch_database
from tests.support.virtual import in_virtual_time
from tests.support.world import World

STEPS = ["before commit", "after commit", "before publish", "after publish", "before ack", "after query"]
POINTS = [
    f"{role} {step}"
    for role in ("referee", "director")
    for step in STEPS
    if (role, step) != ("director", "before ack")
] + [f"director {when} {step}" for when in ("before", "after") for step in ("checkpoint", "packing")]
SEEDS = range(int(os.environ.get("SEABATTLE_TEST_SEEDS", "8")))


def has_rows(connection):
    return connection.exec_driver_sql("SELECT 1 FROM events").first()


def simulate(plan=lambda point, nth: None, spares=0):
    async def run():
        async with (
            scratch_database((-1, 0, 1)) as database,
            World(database, plan).running(1 + spares, 1 + spares) as world,
        ):
            for name in ("anna", "boris"):
                await world.add_bot(name)
            await world.play("cup", ["anna", "boris"])
            history = await world.audited("cup")
            assert len(await world.public_leaves("cup")) == 5
            async with asyncio.timeout(120):
                while not all(client.is_idle for client in world.clients) or await database.read(has_rows):
                    await asyncio.sleep(1)
            assert await world.audited("cup") == history
        ends = sorted(
            (game["game"], game["winner"], game["reason"]) for game in of_type(history, "game_finished")
        )
        return (ends, moves_by_game(history)), world.faults

    return in_virtual_time(run())


@cache
def without_faults():
    outcome, _ = simulate()
    assert [reason for _, _, reason in outcome[0]] == ["fleet_destroyed", "accuracy", "fleet_destroyed"]
    return outcome


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("fault", ["crash", "fail", "freeze"])
def test_a_fault_at_each_step_of_the_loop_changes_nothing(point, fault):
    times = (1, 2) if point.startswith("director") and "query" not in point else (2, 9, 16)
    outcome, faults = simulate(
        lambda at, nth: fault if at == point and nth in times else None, spares=fault == "freeze"
    )
    assert len(faults) == len(times)
    assert outcome == without_faults()


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_random_faults_change_nothing(seed):
    random, left = Random(seed), 25

    def plan(point, nth):
        nonlocal left
        if point.startswith("bot"):
            return "duplicate" if random.random() < 0.2 else None
        if left and random.random() < (0.002 if "query" in point else 0.02 if "probe" in point else 0.08):
            left -= 1
            return random.choice(["crash", "fail", "fail", "freeze", "delay", "duplicate"])
        return None

    outcome, faults = simulate(plan, spares=seed % 2)
    assert outcome == without_faults(), f"seed {seed}: {faults}"


@pytest.mark.parametrize("fault", [None, "crash", "freeze"])
def test_a_receipt_is_under_a_checkpoint_within_2_s_even_as_a_spare_takes_over(fault):
    async def run():
        def plan(point, nth):
            return fault if (point, nth) == ("director after publish", 1) else None

        async with scratch_database((-1, 0, 1)) as database, World(database, plan).running(1, 2) as world:
            for name in ("anna", "boris"):
                await world.add_bot(name)
            await world.play("cup", ["anna", "boris"], games=2)
            leaves, history = await world.public_leaves("cup"), await world.audited("cup")
        assert len(world.faults) == bool(fault)
        made = {event["hash"]: event["at"] / 1000 for event in history if "at" in event}
        sizes = {int(note.split("\n")[1]): at for note, at in reversed(world.published.items())}
        return [
            min(at for size, at in sizes.items() if size > index) - made[json.loads(leaf)["hash"]]
            for index, leaf in enumerate(leaves)
        ]

    delays = in_virtual_time(run())
    assert len(delays) == 8 and max(delays) < 2
