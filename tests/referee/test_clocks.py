import asyncio
import sqlite3
from contextlib import closing

import pytest

from seabattle_bus.link import PREFETCH, BusError, UnansweredError
from seabattle_protocol import names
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


@pytest.mark.parametrize(("kind", "key"), [("sync", "p0"), ("hello", "lobby")])
@rigged
async def test_a_prompt_that_is_told_again_has_the_time_that_is_left(rig, kind, key):
    prompt = await rig.begin(move_ms=10_000)
    await asyncio.sleep(6)
    again = (await rig.anna.send({"type": kind, "game": "g-1"}, key=key))[-1]
    assert again["turn"] == prompt["turn"] and 3900 <= again["time_ms"] <= 4000
    await asyncio.sleep(again["time_ms"] / 1000 - 0.05)
    await rig.anna.answer(again, cell=rig.water(1)[0])
    assert (await rig.history())[-1]["type"] == "shot_fired"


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


@pytest.mark.parametrize("asks_meanwhile", [True, False], ids=["over AMQP", "kept out by a gateway"])
@pytest.mark.parametrize("seconds", [1.6, 3, 20])
@rigged
async def test_a_bot_that_connects_again_does_not_pay_for_a_stalled_database(rig, seconds, asks_meanwhile):
    prompt, sync = await rig.begin(), {"type": "sync", "game": "g-1"}
    with closing(sqlite3.connect(rig.database.address)) as other:
        other.execute("BEGIN IMMEDIATE")
        if asks_meanwhile:
            await rig.anna.send(sync)
        await asyncio.sleep(seconds)
    (again,) = await (rig.anna.heard() if asks_meanwhile else rig.anna.send(sync))
    assert (again["type"], again["turn"], again["time_ms"]) == ("prompt", prompt["turn"], 1000)
    await asyncio.sleep(5)
    assert await rig.ending() is None
    await asyncio.sleep(7)
    assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_after_a_lost_connection_prompts_come_again_with_time_to_reconnect(rig):
    prompt = await rig.begin()
    await asyncio.sleep(0.8)
    rig.broker.queues[names.command_queue(0)].consumers[0].fail(BusError("cut"))
    (again,) = await rig.anna.heard(5)
    assert (again["turn"], again["time_ms"]) == (prompt["turn"], 1000) and await rig.ending() is None
    await asyncio.sleep(7)
    assert (await rig.ending())["reason"] == "timeout"


@rigged
async def test_an_inbox_is_not_replaced_under_a_bot_that_is_coming_back_from_an_outage(rig):
    """RabbitMQ may never tell a bot that the inbox which it has just begun to consume is deleted."""
    await rig.begin()
    inbox = rig.broker.queues[name := names.inbox("anna")]
    rig.anna.link.close()
    (referee,) = rig.broker.queues[names.command_queue(0)].consumers
    referee.unconfirmed.add(name)
    referee.fail(UnansweredError("a memory alarm"))
    await asyncio.sleep(1)
    assert rig.broker.queues[names.command_queue(0)].consumers not in ([], [referee])
    assert rig.broker.queues[name] is inbox


@rigged
async def test_a_bot_whose_turn_comes_just_after_an_outage_has_time_to_reconnect_too(rig):
    prompt = await rig.begin()
    rig.broker.queues[names.command_queue(0)].consumers[0].fail(BusError("cut"))
    await rig.anna.heard(1)
    await rig.anna.answer(prompt, cell=rig.water(1)[0])
    await asyncio.sleep(5)
    assert await rig.ending() is None


@rigged
async def test_an_answer_that_waits_in_the_queue_is_not_charged_and_the_clocks_run_on(rig):
    prompt, (queue,) = await rig.begin(), rig.broker.queues[names.command_queue(0)].consumers
    silent = await rig.begin("g-2")
    await asyncio.sleep(0.1)
    queue.unacked.extend([None] * PREFETCH)  # As behind a backlog.
    await rig.anna.answer(prompt, cell=rig.water(1)[0])
    await asyncio.sleep(1.2)
    queue.unacked.clear()
    rig.broker.queues[names.command_queue(0)].flow()
    await asyncio.sleep(0.05)
    assert 100 <= (await rig.history())[3]["elapsed_ms"] <= 300
    assert (await rig.ending(silent["game"]))["reason"] == "timeout"


@rigged
async def test_a_hosted_seat_is_timed_by_its_host_alone(rig):
    await rig.host_anna()
    prompt = await rig.begin(accounts=("run.g.anna", "boris"))
    await asyncio.sleep(600)
    assert (await rig.anna.send({"type": "sync", "game": "g-1"}))[0]["time_ms"] == 1000
    (again,) = await rig.anna.answer(prompt, cell=rig.fleets[1][0][0], elapsed_ms=123)
    assert again["events"][-1]["elapsed_ms"] == 123
    await rig.anna.answer(prompt, type="out_of_time")
    assert await rig.ending() is None
    await rig.anna.answer(again, type="out_of_time")
    ending = await rig.ending()
    assert (ending["winner"], ending["reason"], ending["limit_ms"]) == (1, "timeout", 1000)


@rigged
async def test_no_other_account_is_believed_about_its_time(rig):
    prompt = await rig.begin()
    await asyncio.sleep(0.5)
    (again,) = await rig.anna.answer(prompt, cell=rig.fleets[1][0][0], elapsed_ms=1)
    assert again["events"][-1]["elapsed_ms"] >= 500
    (again,) = await rig.anna.answer(again, type="out_of_time")
    assert again["events"][-1]["secret"]["code"] == "wrong_command"


@rigged
async def test_a_dot_in_a_name_does_not_make_a_runs_bot(rig):
    rig.anna = await rig.bot("run.g.anna")
    await rig.begin(accounts=("run.g.anna", "boris"))
    await asyncio.sleep(1.3)
    assert (await rig.ending())["reason"] == "timeout"


@pytest.mark.parametrize("has_priority", [False, True])
@pytest.mark.parametrize(("thinking", "last"), [(0.5, "shot_fired"), (1.5, "receipt")])
@rigged
async def test_priority_neither_gains_nor_loses_a_game_behind_a_backlog(rig, has_priority, thinking, last):
    prompt, queue = await rig.begin(), rig.broker.queues[names.command_queue(0)]
    queue.consumers[0].unacked.extend([None] * PREFETCH)
    await asyncio.sleep(thinking)
    await rig.anna.answer(prompt, has_priority, cell=rig.water(1)[0])
    await asyncio.sleep(2 - thinking)
    queue.consumers[0].unacked.clear()
    queue.flow()
    await asyncio.sleep(0.05)
    assert (await rig.history())[-1]["type"] == last
