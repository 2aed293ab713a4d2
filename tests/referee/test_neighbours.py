"""What one careless account can make the referee do."""

import asyncio
import json

import pytest

from seabattle_bus.link import Message
from seabattle_bus.memory import _Held
from seabattle_engine import PRESETS
from seabattle_protocol import names
from seabattle_protocol.game_stream import GameStream
from seabattle_referee import inbound
from seabattle_store import log
from seabattle_store.append import NewStream
from tests.support.games import logged_game
from tests.support.rig import rigged, write_entries

GAMES = [f"old-{number}" for number in range(260)]
SYNCS = [{"type": "sync", "game": game} for game in GAMES]


def counting(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(args) or real(*args))
    return calls


async def store_games_of_anna(rig):
    entries = [entry for game in GAMES for entry in logged_game(PRESETS["salvo"], 1, game)[0]]
    await rig.database.write(write_entries, 0, entries, [NewStream(game, "anna", "boris") for game in GAMES])
    await rig.boris.send({"type": "hello"})  # The referee finds that it was deposed.
    await asyncio.sleep(2)


@rigged
async def test_no_game_is_loaded_for_a_stranger(rig, monkeypatch):
    await store_games_of_anna(rig)
    loads = counting(monkeypatch, GameStream, "replayed")
    told = await (await rig.bot("vera")).send(*SYNCS, key="lobby")
    await asyncio.sleep(5)
    assert {line["code"] for line in told} == {"unknown_game"} and loads == []


@rigged
async def test_a_bots_own_old_games_all_come_but_at_a_bounded_pace(rig):
    await store_games_of_anna(rig)
    first = await rig.anna.send(*SYNCS) + await rig.anna.heard(1)
    assert 0 < sum(len(line["events"]) for line in first) < 4000
    assert [line["game"] for line in first + await rig.anna.heard(20)] == GAMES


@rigged
async def test_old_games_come_at_the_stated_pace_from_first_to_last(rig):
    await store_games_of_anna(rig)
    await rig.anna.send(*SYNCS)
    each_second = [sum(len(line["events"]) for line in await rig.anna.heard(1)) for _ in range(3)]
    assert min(each_second) > 2500 and sum(each_second) < 4 * 3000  # It may run a second ahead.


@rigged
async def test_each_junk_line_counts_and_a_flood_of_them_is_not_parsed(rig, monkeypatch):
    parsed = counting(monkeypatch, inbound, "read_line")
    await rig.boris.link.publish([Message(names.EXCHANGE, "p0", b"x\n" * 6000)] * 200)
    assert "flooding" in json.dumps(await rig.boris.heard(0.1))
    assert rig.cut_off == ["boris"] and len(parsed) < 10_000


@pytest.mark.parametrize("sender", ["bot.boris", None])
@rigged
async def test_a_flood_in_the_lobby_stays_out_of_the_games_queue(rig, sender, monkeypatch):
    batches = counting(monkeypatch, inbound.Reader, "read")
    for _ in range(30_000):
        rig.broker.accept(Message(names.EXCHANGE, "lobby", b'{"type":"hello"}'), sender)
    assert (await rig.anna.send({"type": "hello"}, key="lobby") + await rig.anna.heard(1))[0]["bot"] == "anna"
    assert sum(len(deliveries) for _, deliveries in batches) < 20
    assert rig.cut_off == (["boris"] if sender else [])


@rigged
async def test_the_same_hello_over_and_over_is_stored_once_and_a_new_one_at_once(rig):
    await rig.anna.send({"type": "hello", "capacity": 2})
    stored = "SELECT capacity FROM hellos"
    await rig.database.write(lambda connection: connection.exec_driver_sql("DELETE FROM hellos"))
    await rig.anna.send({"type": "hello", "capacity": 2})
    assert await rig.database.read(lambda connection: connection.exec_driver_sql(stored).scalar()) is None
    await rig.anna.send({"type": "hello", "capacity": 0})
    assert await rig.database.read(lambda connection: connection.exec_driver_sql(stored).scalar()) == 0


@rigged
async def test_what_the_broker_delivers_again_does_not_count_against_its_sender(rig):
    queue = rig.broker.queues[names.command_queue(0)]
    await rig.begin()
    repeat = json.dumps({"type": "place_fleet", "game": "g-1", "turn": 1}).encode() + b"\n"
    for _ in range(30):
        queue.waiting.append(_Held(Message(names.EXCHANGE, "p0", repeat * 1000), "bot.anna", True))
    queue.flow()
    await asyncio.sleep(0.1)
    assert rig.cut_off == [] and len((await rig.database.read(log.histories, ["g-1"]))["g-1"]) == 3


@rigged
async def test_asking_for_old_games_does_not_hold_up_a_restart(rig):
    await store_games_of_anna(rig)
    prompt = await rig.begin(move_ms=5000)
    await rig.anna.send(*SYNCS)
    await rig.anna.heard(1)
    told = await rig.anna.send({"type": "hello"}, key="lobby")
    assert prompt["turn"] in [line["turn"] for line in told if line["type"] == "prompt"]


@rigged
async def test_a_bot_may_sync_each_of_many_games_through_the_lobby(rig):
    for number in range(1500):
        rig.broker.accept(
            Message(names.EXCHANGE, "lobby", b'{"type":"sync","game":"g-%d"}' % number), "bot.anna"
        )
    assert await rig.anna.heard(2) and rig.cut_off == []
