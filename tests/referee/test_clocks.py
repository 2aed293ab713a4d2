import asyncio

import pytest

from seabattle_accounts import kinds
from seabattle_bus.link import BusError
from seabattle_protocol import names
from seabattle_store import leases
from tests.support.rig import rigged
from tests.support.virtual import freeze_the_process


@rigged
async def test_a_silent_bot_loses_on_time_and_its_answer_is_too_late(rig):
    prompt = await rig.begin()
    await asyncio.sleep(0.9)
    assert await rig.ending() is None
    await rig.anna.heard(0.3)
    ending = await rig.ending()
    assert (ending["winner"], ending["reason"], ending["limit_ms"]) == (1, "timeout", 1000)
    assert ending["at"] - ending["prompted_at"] >= 1000
    (error,) = await rig.anna.answer(prompt, cell=[0, 0])
    assert error["code"] == "too_late" and " ms after" in error["message"]


@rigged
async def test_nobody_wins_if_neither_places_in_ten_seconds(rig):
    await rig.create()
    await asyncio.sleep(9.8)
    assert await rig.ending() is None
    await asyncio.sleep(0.5)
    assert ((ending := await rig.ending())["winner"], ending["reason"]) == (None, "timeout")


@rigged
async def test_a_strike_does_not_stop_the_clock(rig):
    prompt = await rig.begin()
    await asyncio.sleep(0.6)
    (again,) = await rig.anna.answer(prompt, cell=[99, 0])
    assert 600 <= again["events"][-1]["elapsed_ms"] <= 650
    assert again["time_ms"] == 1000 - again["events"][-1]["elapsed_ms"]


@rigged
async def test_game_ms_bounds_the_sum_of_a_players_moves(rig):
    prompt = await rig.begin(game_ms=1500)
    await asyncio.sleep(0.9)
    (again,) = await rig.anna.answer(prompt, cell=rig.fleets[1][0][0])
    assert 550 <= again["time_ms"] <= 600
    await asyncio.sleep(0.8)
    assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_hello_and_sync_gain_no_time(rig):
    await rig.begin()
    for _ in range(6):
        await rig.anna.send({"type": "hello"}, {"type": "sync", "game": "g-1"}, key="lobby")
        await asyncio.sleep(0.2)
    assert (await rig.ending())["reason"] == "timeout"


@pytest.mark.parametrize(
    ("stall", "thinking", "most_ms"),
    [
        pytest.param(0.9, 0.8, 900, id="a short one stops the clock"),
        # The broker may have dropped the bot's connection meanwhile.
        pytest.param(3, 5, 0, id="a long one gives time to reconnect"),
    ],
)
@rigged
async def test_a_stall_of_the_referee_is_not_charged(rig, stall, thinking, most_ms):
    prompt = await rig.begin()
    freeze_the_process(stall)
    await asyncio.sleep(thinking)
    await rig.anna.answer(prompt, cell=rig.water(1)[0])
    shot = (await rig.history())[-1]
    assert shot["type"] == "shot_fired" and shot["elapsed_ms"] <= most_ms


@rigged
async def test_after_a_lost_connection_prompts_come_again_with_time_to_reconnect(rig):
    prompt = await rig.begin()
    await asyncio.sleep(0.8)
    rig.broker.queues[names.command_queue(0)].consumers[0].fail(BusError("cut"))
    (again,) = await rig.anna.heard(5)
    assert again["turn"] == prompt["turn"] and await rig.ending() is None
    await asyncio.sleep(7)
    assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_a_runs_bot_loses_on_time_only_while_its_runner_lives(rig):
    await rig.database.write(kinds.add_run_accounts, "g", ["anna"])
    rig.anna = await rig.bot("run.g.anna")
    await rig.begin(accounts=("run.g.anna", "boris"))
    await asyncio.sleep(60)
    assert await rig.ending() is None
    for _ in range(60):
        await rig.database.write(leases.renew, "run.g", "runner")
        await asyncio.sleep(0.2)
    assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_a_dot_in_a_name_does_not_make_a_runs_bot(rig):
    rig.anna = await rig.bot("run.g.anna")
    await rig.begin(accounts=("run.g.anna", "boris"))
    await asyncio.sleep(1.3)
    assert (await rig.ending())["reason"] == "timeout"
