import json

import pytest

from seabattle_protocol import names
from seabattle_protocol.messages import AbortGame, encode
from seabattle_referee import handler
from tests.support.rig import rigged


def codes(lines):
    return [line["code"] for line in lines]


@rigged
async def test_a_miss_passes_the_turn_with_the_events_since_the_last_prompt(rig):
    prompt = await rig.begin()
    assert await rig.anna.answer(prompt, cell=rig.water(1)[0]) == []
    (passed,) = await rig.boris.heard()
    assert (passed["want"], passed["seat"], passed["time_ms"]) == ("fire", 1, 1000)
    assert [(event["seq"], "secret" in event) for event in passed["events"]] == [
        (2, False),
        (3, True),
        (4, False),
    ]


@rigged
async def test_a_repeated_command_changes_nothing_and_draws_nothing(rig):
    prompt = await rig.begin()
    await rig.anna.answer(prompt, cell=rig.water(1)[0])
    await rig.boris.heard()
    before = await rig.history()
    assert await rig.anna.answer(prompt, cell=rig.water(1)[1]) == []
    assert await rig.boris.heard() == []
    assert await rig.history() == before


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"cell": "x"}, "malformed"),
        ({"cell": [1.5, 2]}, "malformed"),
        ({"cell": [10, 0]}, "off_board"),
        ({"cell": [-1, 2**62]}, "off_board"),
        ({"type": "fire_salvo", "cells": []}, "wrong_command"),
        ({"type": "\0fire"}, "wrong_command"),
    ],
)
@rigged
async def test_the_third_illegal_command_loses(rig, fields, code):
    prompt = await rig.begin()
    for _ in range(2):
        (again,) = await rig.anna.answer(prompt, **fields)
        assert again["turn"] > prompt["turn"]
        assert again["events"][-1]["secret"]["code"] == code
        prompt = again
    (over,) = await rig.anna.answer(prompt, **fields)
    assert (over["events"][-1]["winner"], over["events"][-1]["reason"]) == (1, "illegal_commands")
    assert over["receipt"] == (await rig.boris.heard())[0]["receipt"] == (await rig.history())[-1]


@rigged
async def test_an_illegal_fleet_is_explained_to_its_owner_alone(rig):
    await rig.create()
    (again,) = await rig.anna.answer((await rig.anna.heard())[0], units=[[[0, 0]], [[1, 1]]])
    assert "A1 and B2 touch at a corner" in again["events"][-1]["secret"]["message"]
    assert "A1" not in json.dumps(await rig.boris.send({"type": "sync", "game": "g-1"}))


@rigged
async def test_a_bad_line_spoils_only_itself(rig):
    prompt = await rig.begin()
    shot = {"type": "fire", "game": "g-1", "turn": prompt["turn"], "cell": rig.water(1)[0]}
    bad = [
        b"{broken",
        b'{"type":"\xff"}',
        b"[]",
        b'{"type":"x","a":' + b"[" * 17 + b"]" * 17 + b"}",
        b'"' + b"x" * 65_536 + b'"',
    ]
    assert (
        codes(await rig.anna.send(*bad, b"\r", {"type": "from_the_future"}, shot))
        == ["malformed"] * 3 + ["too_large"] * 2
    )
    assert (await rig.history())[-1]["type"] == "shot_fired"


@rigged
async def test_a_pretty_printed_body_is_one_command(rig):
    prompt = await rig.begin()
    shot = {"type": "fire", "game": "g-1", "turn": prompt["turn"], "cell": rig.water(1)[0]}
    await rig.anna.send(json.dumps(shot, indent=2).replace("\n", "\r\n").encode())
    assert (await rig.history())[-1]["type"] == "shot_fired"


@rigged
async def test_what_belongs_to_no_open_turn_is_an_error_and_no_strike(rig):
    prompt, stranger = await rig.begin(), await rig.bot("vera")
    shot = {"type": "fire", "game": "g-1", "turn": prompt["turn"], "cell": [0, 0]}
    assert codes(await rig.boris.send(shot)) == ["not_your_turn"]
    assert (
        codes(await stranger.send(shot))
        == codes(await stranger.send(shot | {"game": "g-9"}))
        == ["unknown_game"]
    )
    assert codes(await rig.anna.send(shot | {"turn": "3"}, shot | {"game": 1})) == ["malformed"] * 2
    assert codes(await rig.anna.send(b"x" * (1024 * 1024 + 1))) == ["too_large"]
    assert codes(await rig.anna.send({"type": "hello", "capacity": 4097})) == ["too_large"]
    assert len(await rig.history()) == 3


@pytest.mark.parametrize(("cause", "reason"), [(None, "resigned"), ("crashed", "crashed"), (7, "resigned")])
@rigged
async def test_a_bot_may_resign_out_of_turn(rig, cause, reason):
    await rig.begin()
    (over,) = await rig.boris.send({"type": "resign", "game": "g-1", "cause": cause})
    assert (over["events"][-1]["winner"], over["events"][-1]["reason"]) == (0, reason)


@rigged
async def test_hello_draws_a_welcome_and_whole_histories_once_a_second(rig):
    prompt = await rig.begin(move_ms=9000)
    welcome, again = await rig.anna.send({"type": "hello", "capacity": 2}, key="lobby")
    assert welcome == {"type": "welcome", "bot": "anna", "protocol": 1}
    assert (again["turn"], [event["seq"] for event in again["events"]]) == (prompt["turn"], [1, 2, 3])
    assert await rig.anna.send(*[{"type": "hello"}] * 50, key="lobby") == []
    assert len(await rig.anna.heard(3)) == 2


@rigged
async def test_sync_repeats_the_end_of_a_game_with_all_its_secrets(rig):
    await rig.begin()
    await rig.services.send(encode(AbortGame("g-1")))
    await rig.anna.heard()
    (over,) = await rig.anna.send({"type": "sync", "game": "g-1"}, key="lobby")
    assert [*over["events"], over["receipt"]] == await rig.history()


@rigged
async def test_creating_a_game_twice_is_harmless(rig):
    await rig.begin()
    await rig.create()
    assert len(await rig.history()) == 3


@rigged
async def test_a_line_that_makes_the_referee_throw_is_set_aside(rig, monkeypatch):
    prompt = await rig.begin()
    with monkeypatch.context() as broken:
        broken.setattr(handler, "attempt", lambda *_: 1 / 0)
        await rig.anna.answer(prompt, cell=[0, 0])
    assert len(rig.broker.queues[names.DEAD_LETTERS].waiting) == 1
    await rig.anna.answer(prompt, cell=rig.water(1)[0])
    assert (await rig.history())[-1]["type"] == "shot_fired"


@rigged
async def test_a_flooder_is_cut_off_and_told(rig):
    await rig.begin(move_ms=60_000)
    told = [
        line for _ in range(8) for line in await rig.boris.send(*[{"type": "sync", "game": "g-1"}] * 2000)
    ]
    assert "flooding" in codes(told)
    assert rig.cut_off == ["boris"]
