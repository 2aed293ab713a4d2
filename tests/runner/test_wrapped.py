"""The example that wraps a bot with a protocol of its own."""

import shutil

import pytest

from seabattle_sdk import Bot, play
from seabattle_sdk.bot import new_bot
from seabattle_sdk.brains import derived_seed
from seabattle_sdk.stdio import load
from tests.support.cli import ROOT, of_type
from tests.support.platforms import needs_sandbox

pytestmark = pytest.mark.slow
EXAMPLE = ROOT / "examples/wrapped"


@pytest.mark.parametrize("rules", ["traditional", "single-cell", "hasbro"])
def test_the_program_hears_its_results(cli, rules):
    found = cli.json(
        "bot", "measure", f"{EXAMPLE}/bot.py:Wrapped", "--rules", rules, "--games", 10, "--seed", 1
    )
    (bot,) = found["bots"]
    assert not bot["failures"] and bot["mean_shots"] < 85  # At random it takes over 91.


def test_a_new_process_takes_a_game_up_in_the_middle(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)  # So that what loading adds to the path is undone.
    wrapped = load(f"{EXAMPLE}/bot.py:Wrapped")

    class Restarted(Bot):
        def fire(self, view):
            fresh = new_bot(wrapped, derived_seed(0, 0))
            try:
                return fresh.fire(view)
            finally:
                fresh.game_over(view)

    rules = "single-cell:ships=3,width=5,height=5"
    once, anew = (play(bot, rules=rules).view.shots for bot in (wrapped, Restarted))
    count = min(len(once), len(anew))
    assert count > 3 and once[:count] == anew[:count]


@needs_sandbox
def test_it_plays_as_a_hand_in(cli):
    shutil.copytree(EXAMPLE, cli.folder / "wrapped")
    match = cli.json("match", "wrapped", "random", "--sandbox", "--games", 4, "--seed", 1)
    assert {end["reason"] for end in of_type(cli.history(match["id"]), "game_finished")} == {
        "fleet_destroyed"
    }
    assert (match["standings"][0]["bot"], match["standings"][0]["points"]) == ("wrapped", 4)
