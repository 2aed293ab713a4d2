"""Which side's failure in placing arrives first must not decide the game."""

import asyncio
import io
import json
from itertools import product
from random import Random

import pytest

from seabattle_audit import AuditError, verify
from seabattle_bus.link import BusError
from seabattle_engine import PRESETS, GameFinished, Resign, decide, new_game, random_fleet
from seabattle_protocol import names
from seabattle_protocol.hashing import chain
from tests.support.rig import rigged

FLEET = random_fleet(PRESETS["traditional"], Random(0))
WAYS = ["illegal_commands", "crashed", "timeout"]


async def fail(wire, way):
    prompt = (await wire.heard())[-1]
    if way == "crashed":
        await wire.answer(prompt, type="resign", cause="crashed")
    for _ in range(3 if way == "illegal_commands" else 0):
        prompt = [prompt, *await wire.answer(prompt, units=[])][-1]
    return prompt


async def verified_ending(rig):
    await asyncio.sleep(25)
    verify(io.BytesIO("\n".join(map(json.dumps, await rig.history())).encode()))
    ending = await rig.ending()
    return ending["winner"], ending["reason"]


@pytest.mark.parametrize(("first", "second"), list(product(WAYS, WAYS)))
@rigged
async def test_nobody_wins_if_both_fail(rig, first, second):
    await rig.create()
    await fail(rig.anna, first)
    await fail(rig.boris, second)
    assert await verified_ending(rig) == (None, min(first, second, key=WAYS.index))
    *events, last, _ = await rig.history()
    assert [cause["reason"] for cause in last["causes"]] == [first, second]
    del last["hash"]
    last["causes"][0]["reason"] = "crashed" if first == "illegal_commands" else "illegal_commands"
    last["hash"] = chain(events[-1]["hash"], last)
    with pytest.raises(AuditError, match="causes do not fit"):
        verify(io.BytesIO("\n".join(map(json.dumps, [*events, last])).encode()))


@pytest.mark.parametrize("way", WAYS)
@rigged
async def test_the_rival_wins_once_it_has_placed(rig, way):
    await rig.host_anna()
    await rig.create(accounts=("run.g.anna", "boris"))
    last = await fail(rig.boris, way)
    await asyncio.sleep(30)
    await rig.boris.answer(last, units=FLEET)
    assert await rig.ending() is None and "fleet_placed" not in json.dumps(await rig.history())
    await rig.anna.answer((await rig.anna.heard())[-1], units=FLEET)
    assert await verified_ending(rig) == (0, way)


@rigged
async def test_a_last_strike_is_remembered_after_a_recovery(rig):
    await rig.create()
    await fail(rig.anna, "illegal_commands")
    rig.broker.queues[names.command_queue(0)].consumers[0].fail(BusError("cut"))
    assert await rig.anna.heard(1) == []
    await rig.boris.answer((await rig.boris.heard())[-1], units=FLEET)
    assert await verified_ending(rig) == (1, "illegal_commands")


@rigged
async def test_a_resignation_does_not_wait_for_a_remote_rival(rig):
    await rig.create()
    await rig.anna.send({"type": "resign", "game": "g-1"})
    assert (await rig.ending())["winner"] == 1


def test_the_public_decide_ends_the_game_at_once():
    assert decide(new_game(PRESETS["salvo"]), 0, Resign("crashed")) == [GameFinished(1, "crashed")]
