from collections import Counter

import pytest

from seabattle_organiser.measure import estimate
from tests.support.programs_of_bots import echo_bot, small_rules

SWEEP = """
    if prompt["want"] == "fire":
        y, x = divmod("".join(prompt["view"]["enemy"]).index("."), 5)
        answer = json.dumps({"type": "fire", "cell": [x, y]})
"""


@pytest.mark.parametrize(("rules", "cells", "decks"), [("traditional", 100, 18), ("hasbro", 100, 17)])
def test_random_needs_the_shots_that_the_formula_gives(cli, rules, cells, decks):
    (bot,) = cli.json("bot", "measure", "random", "--rules", rules, "--games", 150, "--seed", 1)["bots"]
    assert bot["low"] < decks * (cells + 1) / (decks + 1) < bot["high"] < bot["low"] + 2
    assert sum(bot["histogram"].values()) == 150 and not bot["failures"]


def test_bots_get_the_same_boards_and_a_seed_repeats_them(cli):
    bots = [echo_bot(cli, name, each=SWEEP) for name in ("one", "other")]
    runs = [
        cli.json("bot", "measure", *bots, "--rules", small_rules(cli), "--games", 20, "--seed", 1)
        for _ in "12"
    ]
    assert runs[0]["pairs"] == [{"bot": "one", "rival": "other", "mean_difference": 0, "low": 0, "high": 0}]
    assert runs[0]["bots"][0]["histogram"] == runs[1]["bots"][1]["histogram"]
    assert len(runs[0]["bots"][0]["histogram"]) > 3


def test_the_admiral_needs_fewer_shots_than_hunter(cli):
    said = cli.out("bot", "measure", "admiral", "hunter", "--rules", "hasbro", "--games", 20, "--seed", 1)
    assert "admiral needs fewer shots than hunter" in said and "drawn evenly" in said and "####" in said


@pytest.mark.parametrize("rules", ["salvo:rounds=2", "moving.toml"])
def test_the_target_never_finishes_first(cli, rules):
    cli.write(
        "moving.toml", "width = 4\nheight = 4\nfleet = [{size = 3}]\nmovable = true\nagain_on_hit = false"
    )
    (bot,) = cli.json("bot", "measure", "random", "--rules", rules, "--games", 60, "--seed", 1)["bots"]
    assert not bot["failures"] and list(bot["histogram"])[-1] in ("100", "16")


def test_a_failed_board_counts_as_every_cell_and_a_broken_bot_is_stopped(cli):
    options = ["--rules", small_rules(cli), "--games", 6]
    (bot,) = cli.json("bot", "measure", echo_bot(cli, each="assert (number, shots) != (4, 2)"), *options)[
        "bots"
    ]
    assert bot["failures"] == {"crashed": 1} and "25" in bot["histogram"]
    assert "cleared none" in cli.error(
        "bot", "measure", echo_bot(cli, each="assert not shots"), *options, code=1
    )
    assert "plays from its own machine" in cli.error("bot", "measure", "@far", *options)


def test_the_interval_is_students():
    assert estimate(Counter([1, 3])) == (2, pytest.approx(12.706))
    assert estimate(Counter(range(11)))[1] == pytest.approx(2.228, abs=0.005)
