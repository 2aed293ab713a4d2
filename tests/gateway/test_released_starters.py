"""Stored hand-ins are data. Most began as a starter, so the starters of every release must still play."""

import json
from itertools import pairwise

import pytest

from seabattle_engine import VARIANTS
from seabattle_runner.hand_ins.archives import pack
from tests.support.cli import ROOT, of_type
from tests.support.platforms import needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.slow]

STARTERS = sorted((ROOT / "tests/cases").glob("starters-*/[Bb]ot.*"))


@pytest.mark.parametrize("starter", STARTERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_starter_is_accepted_and_plays_every_variant(served, laptop, starter):
    (name, _), arena = served.add_account(), ("--arena", served.organiser_url)
    hand_in = laptop.write("bot.zip", pack({starter.name: starter.read_bytes()}))
    laptop.run("bot", "submit", hand_in, "--as", name, *arena)
    cup = f"rules = {list(VARIANTS)}\ngames = 1\nbots = {json.dumps([f'@{name}', 'hunter'])}"
    history = served.cli.history(
        laptop.json("tournament", "run", laptop.write("cup.toml", cup), *arena)["id"]
    )
    assert {game["reason"] for game in of_type(history, "game_finished")} == {"accuracy", "fleet_destroyed"}
    assert not of_type(history, "command_rejected")
    shots = [one for one in of_type(history, "shot_fired") if one["game"].endswith("-1") and not one["seat"]]
    (x, y), (next_x, next_y) = next(
        (shot["cell"], then["cell"]) for shot, then in pairwise(shots) if shot["result"] == "hit"
    )
    assert abs(x - next_x) + abs(y - next_y) == 1  # So it has read the view.
